package opc

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/x509"
	"encoding/base64"
	"encoding/xml"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/evidence/internal/keys"
)

// All that is signed is written in canonical XML 1.0 from the start: no empty
// tags, attributes in order, and the escapes below.
const (
	declaration     = `<?xml version="1.0" encoding="UTF-8"?>` + "\n"
	relationshipsNS = "http://schemas.openxmlformats.org/package/2006/relationships"
	signatureNS     = ` xmlns="http://www.w3.org/2000/09/xmldsig#"`
	packageNS       = ` xmlns:mdssi="http://schemas.openxmlformats.org/package/2006/digital-signature"`
	canonical       = "http://www.w3.org/TR/2001/REC-xml-c14n-20010315"
)

var (
	escapeText      = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\r", "&#xD;").Replace
	escapeAttribute = strings.NewReplacer("&", "&amp;", "<", "&lt;", `"`, "&quot;", "\t", "&#x9;", "\n", "&#xA;", "\r", "&#xD;").Replace
	encode          = base64.StdEncoding.EncodeToString
)

func digestOf(digest [sha256.Size]byte) string {
	return `<DigestMethod Algorithm="http://www.w3.org/2001/04/xmlenc#sha256"></DigestMethod><DigestValue>` + encode(digest[:]) + `</DigestValue>`
}

// manifest lists every part but the content types, which the standard leaves
// unsigned and each reference repeats.
func (w *Workbook) manifest() (string, error) {
	var types struct {
		Default []struct {
			Extension   string `xml:",attr"`
			ContentType string `xml:",attr"`
		}
		Override []struct {
			PartName    string `xml:",attr"`
			ContentType string `xml:",attr"`
		}
	}
	if xml.Unmarshal(w.parts[typesPart].text, &types) != nil {
		return "", fmt.Errorf("the part %s is damaged", typesPart)
	}
	typeOf := map[string]string{}
	for _, d := range types.Default {
		typeOf["."+strings.ToLower(d.Extension)] = d.ContentType
	}
	for _, o := range types.Override {
		typeOf[o.PartName] = o.ContentType
	}
	var b strings.Builder
	for _, name := range slices.Sorted(maps.Keys(w.parts)) {
		if name == typesPart {
			continue
		}
		contentType := cmp.Or(typeOf["/"+name], typeOf[strings.ToLower(path.Ext(name))])
		if contentType == "" {
			return "", fmt.Errorf("the part %s has no content type", name)
		}
		transforms, digest := "", w.parts[name].digest
		if strings.HasSuffix(name, ".rels") {
			var err error
			if transforms, digest, err = transformRelationships(w.parts[name].text); err != nil {
				return "", fmt.Errorf("the part %s is damaged", name)
			}
		}
		b.WriteString(`<Reference URI="` + escapeAttribute("/"+name+"?ContentType="+contentType) + `">` + transforms + digestOf(digest) + `</Reference>`)
	}
	return b.String(), nil
}

// transformRelationships selects all relationships of a part and digests them
// in the standard's normal form.
func transformRelationships(text []byte) (transforms string, digest [sha256.Size]byte, err error) {
	type relationship struct {
		ID         string `xml:"Id,attr"`
		Target     string `xml:",attr"`
		TargetMode string `xml:",attr"`
		Type       string `xml:",attr"`
	}
	var list struct{ Relationship []relationship }
	if err := xml.Unmarshal(text, &list); err != nil {
		return "", digest, err
	}
	slices.SortStableFunc(list.Relationship, func(a, b relationship) int { return cmp.Compare(a.ID, b.ID) })
	var selected, normal strings.Builder
	for _, r := range list.Relationship {
		fmt.Fprintf(&selected, `<mdssi:RelationshipReference%s SourceId="%s"></mdssi:RelationshipReference>`, packageNS, escapeAttribute(r.ID))
		fmt.Fprintf(&normal, `<Relationship Id="%s" Target="%s" TargetMode="%s" Type="%s"></Relationship>`,
			escapeAttribute(r.ID), escapeAttribute(r.Target), escapeAttribute(cmp.Or(r.TargetMode, "Internal")), escapeAttribute(r.Type))
	}
	transforms = `<Transforms><Transform Algorithm="http://schemas.openxmlformats.org/package/2006/RelationshipTransform">` + selected.String() +
		`</Transform><Transform Algorithm="` + canonical + `"></Transform></Transforms>`
	return transforms, sha256.Sum256([]byte(`<Relationships xmlns="` + relationshipsNS + `">` + normal.String() + `</Relationships>`)), nil
}

// A signature is a signature part without its value.
type signature struct {
	signer *x509.Certificate
	// signed is the canonical SignedInfo. The value stands between head and tail.
	signed, head, tail []byte
}

// newSignature lays out a workbook's nth signature.
func newSignature(n int, manifest string, mark keys.Mark) signature {
	// The standard fixes these names, but from the third signature on LibreOffice
	// 7.4 calls one broken that shares them with the one before.
	packageID, officeID := "idPackageObject", "idOfficeObject"
	if n > 2 {
		packageID, officeID = fmt.Sprint(packageID, n), fmt.Sprint(officeID, n)
	}
	packageObject := ` Id="` + packageID + `"><Manifest>` + manifest + `</Manifest><SignatureProperties>` +
		`<SignatureProperty Id="idSignatureTime" Target="#idPackageSignature"><mdssi:SignatureTime` + packageNS + `>` +
		`<mdssi:Format>YYYY-MM-DDThh:mm:ssTZD</mdssi:Format><mdssi:Value>` + mark.Time.UTC().Format("2006-01-02T15:04:05Z") + `</mdssi:Value>` +
		`</mdssi:SignatureTime></SignatureProperty></SignatureProperties></Object>`
	officeObject := ` Id="` + officeID + `"><SignatureProperties><SignatureProperty Id="idOfficeV1Details" Target="#idPackageSignature">` +
		`<SignatureInfoV1 xmlns="http://schemas.microsoft.com/office/2006/digsig"><SetupID></SetupID><SignatureText></SignatureText>` +
		`<SignatureImage></SignatureImage><SignatureComments>Signed as ` + escapeText(mark.Role) + `</SignatureComments>` +
		`<WindowsVersion>0.0</WindowsVersion><OfficeVersion>0.0</OfficeVersion><ApplicationVersion>0.0</ApplicationVersion>` +
		`<Monitors>1</Monitors><HorizontalResolution>1</HorizontalResolution><VerticalResolution>1</VerticalResolution><ColorDepth>1</ColorDepth>` +
		`<SignatureProviderId>{00000000-0000-0000-0000-000000000000}</SignatureProviderId><SignatureProviderUrl></SignatureProviderUrl>` +
		`<SignatureProviderDetails>9</SignatureProviderDetails><SignatureType>1</SignatureType></SignatureInfoV1>` +
		`</SignatureProperty></SignatureProperties></Object>`
	// Taken alone, an element declares the namespace that it inherits in the part.
	reference := func(id, object string) string {
		return `<Reference Type="http://www.w3.org/2000/09/xmldsig#Object" URI="#` + id + `">` +
			digestOf(sha256.Sum256([]byte("<Object"+signatureNS+object))) + `</Reference>`
	}
	method := "rsa-sha256"
	if mark.Chain[0].PublicKeyAlgorithm == x509.ECDSA {
		method = "ecdsa-sha256"
	}
	info := `><CanonicalizationMethod Algorithm="` + canonical + `"></CanonicalizationMethod>` +
		`<SignatureMethod Algorithm="http://www.w3.org/2001/04/xmldsig-more#` + method + `"></SignatureMethod>` +
		reference(packageID, packageObject) + reference(officeID, officeObject) + `</SignedInfo>`
	var certificates string
	for _, c := range mark.Chain {
		certificates += `<X509Certificate>` + encode(c.Raw) + `</X509Certificate>`
	}
	return signature{
		signer: mark.Chain[0],
		signed: []byte("<SignedInfo" + signatureNS + info),
		head:   []byte(declaration + "<Signature" + signatureNS + ` Id="idPackageSignature"><SignedInfo` + info + "<SignatureValue>"),
		tail:   []byte("</SignatureValue><KeyInfo><X509Data>" + certificates + "</X509Data></KeyInfo><Object" + packageObject + "<Object" + officeObject + "</Signature>"),
	}
}

func (s signature) sign(ctx context.Context, key *keys.Key) ([]byte, error) {
	value, err := key.Sign(ctx, s.signed)
	if err != nil {
		return nil, err
	}
	if value, err = keys.ToPair(s.signer, value); err != nil {
		return nil, err
	}
	return slices.Concat(s.head, []byte(encode(value)), s.tail), nil
}

func (s signature) check(text []byte) error {
	text, opened := bytes.CutPrefix(text, s.head)
	text, closed := bytes.CutSuffix(text, s.tail)
	if !opened || !closed {
		return errors.New("is not the named signer's over exactly these parts: a part was changed, added or removed")
	}
	value, err := base64.StdEncoding.Strict().DecodeString(string(text))
	if err != nil || keys.Verify(s.signer, s.signed, keys.FromPair(s.signer, value)) != nil {
		return errors.New("does not match the workbook")
	}
	return nil
}
