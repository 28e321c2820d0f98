// Package stamp obtains and reads RFC 3161 time stamps.
package stamp

import (
	"bytes"
	"context"
	"crypto"
	"crypto/rand"
	"crypto/sha256"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"math/big"
	"net/http"
	"slices"
	"time"

	"github.com/digitorus/pkcs7"
	"github.com/digitorus/timestamp"

	"github.com/dossier/dossier/evidence/internal/keys"
)

// MaxSize bounds a token in bytes. One with three certificates takes about 6,000.
const MaxSize = 16 << 10

// A Stamp is an authority's word that a message existed at a time.
type Stamp struct {
	Time time.Time
	// Chain starts with the certificate that signed the stamp. Nobody has
	// vouched for it yet.
	Chain []*x509.Certificate
	nonce *big.Int
}

// Request asks a server for a token over a message. Only the digest is sent.
func Request(ctx context.Context, server string, message []byte) ([]byte, error) {
	token, err := request(ctx, server, message)
	if err != nil {
		return nil, fmt.Errorf("the time-stamp server gave no stamp: %w; check its address, or sign without one", err)
	}
	return token, nil
}

func request(ctx context.Context, server string, message []byte) ([]byte, error) {
	nonce, err := rand.Int(rand.Reader, new(big.Int).Lsh(big.NewInt(1), 63))
	if err != nil {
		return nil, err
	}
	query, err := timestamp.CreateRequest(bytes.NewReader(message), &timestamp.RequestOptions{Hash: crypto.SHA256, Certificates: true, Nonce: nonce})
	if err != nil {
		return nil, err
	}
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, server, bytes.NewReader(query))
	if err != nil {
		return nil, err
	}
	post.Header.Set("Content-Type", "application/timestamp-query")
	// The user named one server, so a redirection to another is not followed.
	client := http.Client{Timeout: 30 * time.Second, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(post)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("it answered %s", response.Status)
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, MaxSize+1))
	if err != nil {
		return nil, err
	}
	if len(body) > MaxSize {
		return nil, fmt.Errorf("its answer is longer than %d bytes", MaxSize)
	}
	var reply *timestamp.Timestamp
	if err := keys.Guard(func() (err error) { reply, err = timestamp.ParseResponse(body); return err }); err != nil {
		return nil, fmt.Errorf("its answer is no RFC 3161 stamp (%.120s)", err.Error())
	}
	s, err := Read(reply.RawToken, message)
	if err != nil {
		return nil, err
	}
	if s.nonce == nil || s.nonce.Cmp(nonce) != 0 {
		return nil, errors.New("it answered another request")
	}
	return reply.RawToken, nil
}

// Read checks that a token is over the message and signed by the time-stamping
// certificate that it holds.
func Read(token, message []byte) (*Stamp, error) {
	if len(token) > MaxSize {
		return nil, errors.New("the time stamp is too long")
	}
	var info *timestamp.Timestamp
	var signer *x509.Certificate
	err := keys.Guard(func() error {
		signed, err := pkcs7.Parse(token)
		if err != nil {
			return err
		}
		// Parse checks the signature only of a token that holds a certificate.
		if signer = signed.GetOnlySigner(); signer == nil {
			return errors.New("it holds no certificate of its signer")
		}
		info, err = timestamp.Parse(token)
		return err
	})
	digest := sha256.Sum256(message)
	switch {
	case err != nil:
		return nil, fmt.Errorf("the time stamp is damaged: %w", err)
	case info.HashAlgorithm != crypto.SHA256 || !bytes.Equal(info.HashedMessage, digest[:]):
		return nil, errors.New("the time stamp is over something else")
	case !slices.Contains(signer.ExtKeyUsage, x509.ExtKeyUsageTimeStamping):
		return nil, errors.New("the time stamp's certificate is not one for time stamping")
	}
	return &Stamp{info.Time.UTC(), append([]*x509.Certificate{signer}, info.Certificates...), info.Nonce}, nil
}
