package pades

import (
	"bytes"
	"context"
	"crypto/sha256"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"errors"
	"math/big"
	"slices"

	"github.com/digitorus/pkcs7"

	"github.com/dossier/dossier/evidence/internal/keys"
)

// The structures of RFC 5652. They are written here because the library that
// reads them back adds a signing time, which PAdES forbids, and cannot hand a
// whole message to an outside signer.
type (
	contentInfo struct {
		Type    asn1.ObjectIdentifier
		Content signedData `asn1:"explicit,tag:0"`
	}
	signedData struct {
		Version      int
		Digests      []pkix.AlgorithmIdentifier `asn1:"set"`
		Content      struct{ Type asn1.ObjectIdentifier }
		Certificates []asn1.RawValue `asn1:"tag:0,set"`
		Signers      []signerInfo    `asn1:"set"`
	}
	signerInfo struct {
		Version   int
		Signer    issuerAndSerial
		Digest    pkix.AlgorithmIdentifier
		Signed    []attribute `asn1:"tag:0,set"`
		Algorithm pkix.AlgorithmIdentifier
		Signature []byte
		Unsigned  []attribute `asn1:"tag:1,set,omitempty"`
	}
	issuerAndSerial struct {
		Issuer asn1.RawValue
		Serial *big.Int
	}
	attribute struct {
		Type   asn1.ObjectIdentifier
		Values []any `asn1:"set"`
	}
	certificateID      struct{ SHA256 []byte }
	signingCertificate struct{ IDs []certificateID }
)

var (
	oidSigningCertificateV2 = asn1.ObjectIdentifier{1, 2, 840, 113549, 1, 9, 16, 2, 47}
	oidTimeStampToken       = asn1.ObjectIdentifier{1, 2, 840, 113549, 1, 9, 16, 2, 14}
)

// signCMS makes a detached CAdES signature over the content with this digest.
func signCMS(ctx context.Context, digest []byte, key *keys.Key, stamper Stamper) ([]byte, error) {
	leaf := key.Chain[0]
	leafDigest := sha256.Sum256(leaf.Raw)
	info := signerInfo{
		Version: 1,
		Signer:  issuerAndSerial{asn1.RawValue{FullBytes: leaf.RawIssuer}, leaf.SerialNumber},
		Digest:  pkix.AlgorithmIdentifier{Algorithm: pkcs7.OIDDigestAlgorithmSHA256},
		Signed: []attribute{
			{pkcs7.OIDAttributeContentType, []any{pkcs7.OIDData}},
			{pkcs7.OIDAttributeMessageDigest, []any{digest}},
			{oidSigningCertificateV2, []any{signingCertificate{[]certificateID{{leafDigest[:]}}}}},
		},
		Algorithm: pkix.AlgorithmIdentifier{Algorithm: pkcs7.OIDEncryptionAlgorithmRSA, Parameters: asn1.NullRawValue},
	}
	if leaf.PublicKeyAlgorithm == x509.ECDSA {
		info.Algorithm = pkix.AlgorithmIdentifier{Algorithm: pkcs7.OIDDigestAlgorithmECDSASHA256}
	}
	signed, err := asn1.MarshalWithParams(info.Signed, "set")
	if err != nil {
		return nil, err
	}
	if info.Signature, err = key.Sign(ctx, signed); err != nil {
		return nil, err
	}
	if stamper != nil {
		token, err := stamper(ctx, info.Signature)
		if err != nil {
			return nil, err
		}
		info.Unsigned = []attribute{{oidTimeStampToken, []any{asn1.RawValue{FullBytes: token}}}}
	}
	data := signedData{Version: 1, Digests: []pkix.AlgorithmIdentifier{info.Digest}, Signers: []signerInfo{info}}
	data.Content.Type = pkcs7.OIDData
	for _, c := range key.Chain {
		data.Certificates = append(data.Certificates, asn1.RawValue{FullBytes: c.Raw})
	}
	return asn1.Marshal(contentInfo{pkcs7.OIDSignedData, data})
}

// checkCMS checks a signature, padded with zeros, by one given certificate.
func checkCMS(padded, content []byte, signer *x509.Certificate) error {
	var outer asn1.RawValue
	padding, err := asn1.Unmarshal(padded, &outer)
	if err != nil || slices.ContainsFunc(padding, func(b byte) bool { return b != 0 }) {
		return errors.New("is damaged")
	}
	var cms *pkcs7.PKCS7
	if keys.Guard(func() (err error) { cms, err = pkcs7.Parse(outer.FullBytes); return err }) != nil {
		return errors.New("is damaged")
	}
	if c := cms.GetOnlySigner(); c == nil || !bytes.Equal(c.Raw, signer.Raw) {
		return errors.New("is by another signer than the manifest names")
	}
	// Without signed attributes, or with a weaker digest, it is none of ours.
	if s := cms.Signers[0]; len(s.AuthenticatedAttributes) == 0 || !s.DigestAlgorithm.Algorithm.Equal(pkcs7.OIDDigestAlgorithmSHA256) {
		return errors.New("is not a SHA-256 CAdES signature")
	}
	cms.Content = content
	if keys.Guard(cms.Verify) != nil {
		return errors.New("does not match the document")
	}
	return nil
}
