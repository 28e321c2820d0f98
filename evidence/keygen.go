package evidence

import (
	"cmp"
	"crypto"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/dossier/dossier/internal/gitrepo"
)

// An Algorithm is a kind of key that GenerateKey makes.
type Algorithm string

// The algorithms.
const (
	RSA3072 Algorithm = "rsa-3072"
	P256    Algorithm = "p-256"
)

// KeyOptions describe a trial key. The zero value serves.
type KeyOptions struct {
	// Name is the certificate's holder, by default "dossier trial key".
	Name string
	// Algorithm defaults to RSA3072.
	Algorithm Algorithm
}

// GenerateKey writes a trial key without a password to dir/key.pem, and its
// self-signed certificate, valid for ten years, to dir/cert.pem. It overwrites
// neither. The result is ready for NewSigner.
func GenerateKey(dir string, o KeyOptions) (SignerOptions, error) {
	files := SignerOptions{Key: filepath.Join(dir, "key.pem"), Certificate: filepath.Join(dir, "cert.pem")}
	var key crypto.Signer
	var err error
	switch o.Algorithm {
	case RSA3072, "":
		key, err = rsa.GenerateKey(rand.Reader, 3072)
	case P256:
		key, err = ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	default:
		err = fmt.Errorf("there is no algorithm %q; choose %s or %s", o.Algorithm, RSA3072, P256)
	}
	if err != nil {
		return files, err
	}
	now := time.Now()
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: cmp.Or(o.Name, "dossier trial key")},
		// Another machine's clock may be a little behind.
		NotBefore:             now.Add(-time.Hour),
		NotAfter:              now.AddDate(10, 0, 0),
		KeyUsage:              x509.KeyUsageDigitalSignature | x509.KeyUsageContentCommitment,
		BasicConstraintsValid: true,
	}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	if err != nil {
		return files, fmt.Errorf("cannot make a certificate for %q: %w", o.Name, err)
	}
	private, err := x509.MarshalPKCS8PrivateKey(key)
	if err != nil {
		return files, err
	}
	if err := gitrepo.MakeOutside(dir); err != nil {
		return files, err
	}
	if err := createPEM(files.Key, "PRIVATE KEY", private, 0o600); err != nil {
		return files, err
	}
	if err = createPEM(files.Certificate, "CERTIFICATE", certificate, 0o666); err != nil {
		_ = os.Remove(files.Key)
	}
	return files, err
}

func createPEM(name, kind string, der []byte, mode fs.FileMode) error {
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists, and is never overwritten; name another folder", name)
	} else if err != nil {
		return err
	}
	if err = errors.Join(pem.Encode(f, &pem.Block{Type: kind, Bytes: der}), f.Close()); err != nil {
		_ = os.Remove(name)
	}
	return err
}
