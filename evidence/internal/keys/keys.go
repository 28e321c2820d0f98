// Package keys makes and checks the one kind of signature that every part of a
// package carries: SHA-256 with RSA (PKCS #1 v1.5) or with ECDSA (DER).
package keys

import (
	"bytes"
	"context"
	"crypto"
	"crypto/ecdsa"
	"crypto/rand"
	"crypto/rsa"
	"crypto/sha256"
	"crypto/x509"
	"encoding/asn1"
	"errors"
	"fmt"
	"math/big"
	"os"
	"os/exec"
	"time"
)

// A Key signs in the name of a certificate.
type Key struct {
	// Chain is the signer's certificate, then those that lead to a root.
	Chain []*x509.Certificate
	sign  func(ctx context.Context, message []byte) ([]byte, error)
}

// InMemory pairs a private key with its certificate, which may stand anywhere
// among those given.
func InMemory(private crypto.Signer, certificates []*x509.Certificate) (*Key, error) {
	if err := supported(private.Public()); err != nil {
		return nil, err
	}
	public := private.Public().(interface{ Equal(crypto.PublicKey) bool })
	for i, c := range certificates {
		if !public.Equal(c.PublicKey) {
			continue
		}
		chain := append(append([]*x509.Certificate{c}, certificates[:i]...), certificates[i+1:]...)
		return &Key{chain, func(_ context.Context, message []byte) ([]byte, error) {
			digest := sha256.Sum256(message)
			return private.Sign(rand.Reader, digest[:], crypto.SHA256)
		}}, nil
	}
	return nil, errors.New("the certificate is not that of the key; give the certificate that was issued for this key")
}

// Command returns a key that a program holds. The program runs in dir, reads a
// message on its standard input and writes the signature to its standard output.
func Command(dir string, argv []string, chain []*x509.Certificate) (*Key, error) {
	if err := supported(chain[0].PublicKey); err != nil {
		return nil, err
	}
	return &Key{chain, func(ctx context.Context, message []byte) ([]byte, error) {
		var out firstBytes
		cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
		cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, bytes.NewReader(message), &out, os.Stderr
		cmd.WaitDelay = time.Second
		if err := cmd.Run(); err != nil {
			return nil, fmt.Errorf("the signing command %s failed: %w", argv[0], err)
		}
		// PKCS #11 tokens give the two numbers of an ECDSA signature side by side.
		if der := FromPair(chain[0], out); Verify(chain[0], message, der) == nil {
			return der, nil
		}
		if Verify(chain[0], message, out) != nil {
			return nil, fmt.Errorf("what the signing command %s wrote is no signature by the key of the certificate; "+
				"it must sign its standard input with SHA-256 and write the signature alone, in binary", argv[0])
		}
		return out, nil
	}}, nil
}

// firstBytes stops a command that writes far more than a signature.
type firstBytes []byte

func (b *firstBytes) Write(p []byte) (int, error) {
	if *b = append(*b, p...); len(*b) > 1<<16 {
		return 0, errors.New("it wrote more than a signature")
	}
	return len(p), nil
}

// Sign signs a message.
func (k *Key) Sign(ctx context.Context, message []byte) ([]byte, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return k.sign(ctx, message)
}

// Verify checks a signature against the key of a certificate.
func Verify(c *x509.Certificate, message, signature []byte) error {
	if err := supported(c.PublicKey); err != nil {
		return err
	}
	algorithm := x509.SHA256WithRSA
	if c.PublicKeyAlgorithm == x509.ECDSA {
		algorithm = x509.ECDSAWithSHA256
	}
	if c.CheckSignature(algorithm, message, signature) != nil {
		return errors.New("the signature does not match what was signed")
	}
	return nil
}

func supported(public crypto.PublicKey) error {
	switch public := public.(type) {
	case *rsa.PublicKey:
		if bits := public.N.BitLen(); bits >= 2048 && bits <= 16384 {
			return nil
		}
	case *ecdsa.PublicKey:
		if public.Params().BitSize >= 256 {
			return nil
		}
	}
	return errors.New("the key is of a kind or size that cannot sign a package; use RSA of 2048 to 16384 bits, or ECDSA on P-256, P-384 or P-521")
}

type pair struct{ R, S *big.Int }

// ToPair rewrites an ECDSA signature as two numbers of equal width, the form
// that XML signatures use. An RSA signature stays as it is.
func ToPair(c *x509.Certificate, signature []byte) ([]byte, error) {
	public, ok := c.PublicKey.(*ecdsa.PublicKey)
	if !ok {
		return signature, nil
	}
	var p pair
	if _, err := asn1.Unmarshal(signature, &p); err != nil {
		return nil, err
	}
	width := (public.Params().BitSize + 7) / 8
	return append(p.R.FillBytes(make([]byte, width)), p.S.FillBytes(make([]byte, width))...), nil
}

// FromPair undoes ToPair.
func FromPair(c *x509.Certificate, signature []byte) []byte {
	if c.PublicKeyAlgorithm != x509.ECDSA {
		return signature
	}
	half := len(signature) / 2
	der, _ := asn1.Marshal(pair{new(big.Int).SetBytes(signature[:half]), new(big.Int).SetBytes(signature[half:])})
	return der
}

// Guard runs a parser that is known to panic on some damaged input, and turns
// the panic into an error.
func Guard(parse func() error) (err error) {
	defer func() {
		if recover() != nil {
			err = errors.New("the data is malformed")
		}
	}()
	return parse()
}
