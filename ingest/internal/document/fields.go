package document

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/diag"
)

// A Role is the meaning of a column or field: a key of the setting columns.
type Role string

// The roles that readers treat specially. The others become attributes.
const (
	ID      Role = "id"
	Title   Role = "title"
	Text    Role = "text"
	Section Role = "section"
	Parents Role = "parents"
)

// ParentsKey is the attribute that holds an item's parents.
const ParentsKey = "Parents"

// NormativeKey is the attribute that is "no" on what Doorstop calls not normative.
const NormativeKey = "Normative"

// The attributes of an item of OpenFastTrace that dossier gives a meaning.
const (
	RevisionKey = "Revision"
	NeedsKey    = "Needs"
	CoversKey   = "Covered revision"
)

// roles lists the usual names of each role as Fold gives them, best first, and
// the attribute that it becomes.
var roles = []struct {
	role  Role
	key   string
	names string
}{
	{ID, "", "requirementid reqid reqtid rqmtid uid puid iepuid id reqifforeignid identifier requirementidentifier objectidentifier objectid " +
		"requirementnumber requirementno reqnumber reqno llrid hlrid srsid sysid itemid issuekey key tag absolutenumber ref reference number no requirement"},
	{Text, "", "requirementtext reqtext reqiftext objecttext statement requirementstatement text requirementdescription requirement requirements " +
		"description primarytext body wording shallstatement reqifdescription content notes"},
	{Title, "", "title requirementtitle requirementname reqifname name summary header heading objectheading objectshorttext shorttext"},
	{Section, "", "section chapter"},
	{Parents, ParentsKey, "parents parent parentid parentids parentuid parentrequirement parentrequirements parentrequirementid parentrequirementids " +
		"parentreq parentreqs parentreqid tracesto traceto tracedto tracesfrom tracedfrom tracefrom traceup uptrace upwardtrace upstream " +
		"satisfies refines derivedfrom covers links uplinks trace traces traceability"},
	{"derived", "Derived", "derived isderived derivedrequirement"},
	{"rationale", "Rationale", "rationale requirementrationale justification"},
	{"verification", "Verification", "verification verificationmethod verifmethod methodofverification"},
	{"unit", "Unit", "unit softwareunit"},
	{"template", "Template", "template"},
	{"robustness", "Robustness", "robustness"},
	{"overlap", "Overlap", "overlap"},
}

var usualNames = func() map[Role][]string {
	names := map[Role][]string{}
	for _, r := range roles {
		names[r.role] = strings.Fields(r.names)
	}
	return names
}()

// Fold reduces a name to its letters and digits in lower case. Jira's wrapper
// "Custom field (…)" goes too.
func Fold(name string) string {
	return strings.TrimPrefix(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, strings.Replace(name, "#", "no", 1)), "customfield")
}

// KnownKey returns the proper spelling of an attribute that dossier gives a
// meaning, or "" for one of the user's own.
func KnownKey(key string) string {
	if key == ParentsKey {
		return ParentsKey
	}
	if strings.EqualFold(key, "Parent") || strings.EqualFold(key, "Parent(s)") {
		return ParentsKey
	}
	for _, r := range roles {
		if r.key != "" && strings.EqualFold(key, r.key) {
			return r.key
		}
	}
	return ""
}

// Roles finds the role of each column or field name; it is "" for the user's
// own. The setting columns outranks the usual names, and an empty name in it
// gives the role to none. Equal names share a role.
func Roles(names []string, columns map[string]string) []Role {
	folded := make([]string, len(names))
	for i, name := range names {
		folded[i] = Fold(name)
	}
	found := make([]Role, len(names))
	give := func(role Role, name string) (given bool) {
		for i := range folded {
			if folded[i] == name && name != "" && found[i] == "" {
				found[i], given = role, true
			}
		}
		return given
	}
	for _, r := range roles {
		if name, set := columns[string(r.role)]; set {
			give(r.role, Fold(name))
		}
	}
	for _, r := range roles {
		if _, set := columns[string(r.role)]; !set {
			_ = slices.ContainsFunc(usualNames[r.role], func(name string) bool { return give(r.role, name) })
		}
	}
	if _, set := columns[string(Parents)]; !set {
		for i, name := range folded {
			name = strings.TrimRight(name, "0123456789")
			if found[i] == "" && strings.HasPrefix(name, "parent") && slices.Contains(usualNames[Parents], name) {
				found[i] = Parents
			}
		}
	}
	return found
}

// MissingColumns reports each name in the setting columns that a file lacks.
func (in Input) MissingColumns(names []string, at diag.Position, problems *diag.List) {
	for _, r := range roles {
		wanted := in.Entry.Columns[string(r.role)]
		if wanted != "" && !slices.ContainsFunc(names, func(name string) bool { return Fold(name) == Fold(wanted) }) {
			problems.Add(at, fmt.Sprintf("there is no column or field %q, which the settings name for %s", wanted, r.role),
				diag.Suggest(wanted, slices.Values(names), "correct columns under [[documents]]"))
		}
	}
}

// A Kind is what a tool says that an object is.
type Kind int

// The kinds. What a tool does not mark as something else is a requirement.
const (
	Requirement Kind = iota
	Heading
	Note
)

// KindOf classifies the name of an object's type.
func KindOf(name string) Kind {
	switch strings.TrimSuffix(Fold(name), "type") {
	case "heading", "header", "headline", "section", "chapter", "folder", "document", "title", "überschrift":
		return Heading
	case "information", "info", "informative", "informational", "note", "comment", "text", "freetext", "remark",
		"figure", "picture", "explanation", "nonrequirement", "notarequirement":
		return Note
	}
	return Requirement
}

// KindIn classifies an object by one of its columns or fields.
func KindIn(name, value string) Kind {
	switch Fold(name) {
	case "type", "objecttype", "ieobjecttype", "artifacttype", "itemtype", "requirementtype", "reqtype", "kind", "reqifcategory":
		return KindOf(value)
	case "isrequirement", "requirement", "isreq":
		if Translate("Derived", value) == "no" {
			return Note
		}
	}
	return Requirement
}

var (
	spaces  = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\v", "\n", "\u2028", "\n", "\u00a0", " ")
	bullets = lazy.Regexp(`(?m)^([ \t]*)[•◦▪‣·][ \t]*`)
)

// SetField stores a column or field of a format other than our own.
func (it *Item) SetField(role Role, name, value string, at diag.Position) {
	if value = strings.TrimSpace(spaces.Replace(value)); value == "" {
		return
	}
	switch role {
	case ID:
		it.ID = strings.TrimFunc(value, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
	case Title:
		it.Title = strings.Join(strings.Fields(it.Title+" "+value), " ")
	case Text:
		if strings.ContainsAny(value, "•◦▪‣·") {
			value = bullets.ReplaceAllString(value, "$1- ")
		}
		if it.Text == "" {
			it.Text, it.TextAt = value, at
		} else {
			it.Text += "\n" + value
		}
	case Section:
		it.Section = strings.Split(value, " > ")
	default:
		key := strings.Join(strings.Fields(name), " ")
		if KnownKey(key) != "" {
			// The settings gave this name's role to another column, or to none.
			key += " (imported)"
		}
		for _, r := range roles {
			if r.role == role {
				key, value = r.key, Translate(r.key, value)
			}
		}
		if key == "Verification" && methodsOf(value) == "" {
			// Such a column often describes a procedure, and must not waive the test.
			key += " (imported)"
		}
		if value != "" {
			it.Attributes = append(it.Attributes, Attribute{Key: key, Value: value, Position: at})
		}
	}
}

// methodsOf lists the methods that a value names, the strictest first, or is empty if it says anything else. Of
// alternatives the strictest stands, so that no test is waived.
func methodsOf(value string) string {
	named, described := map[string]bool{}, false
	for _, w := range strings.FieldsFunc(strings.ToLower(value), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if described && len(w) == 1 {
			continue // no initial, but a word such as "a"
		}
		switch w {
		case "test", "tests", "testing", "t", "demonstration", "demo", "d":
			named["test"] = true
		case "analysis", "a":
			named["analysis"] = true
		case "review", "inspection", "i", "r":
			named["review"] = true
		case "and", "or", "by", "code", "design", "unit", "integration", "system", "manual":
			named[w] = true
		default:
			// What follows a test may describe it.
			if !named["test"] {
				return ""
			}
			described = true
		}
	}
	methods := slices.DeleteFunc([]string{"test", "analysis", "review"}, func(m string) bool { return !named[m] })
	if named["or"] {
		methods = methods[:min(len(methods), 1)]
	}
	return strings.Join(methods, ", ")
}

// Translate puts the value of a known attribute, as other tools and
// spreadsheets word it, into our words. It returns "" for a filler such as N/A.
func Translate(key, value string) string {
	word := Fold(value)
	if key != "Rationale" && (word == "na" || strings.Trim(value, "-–— ") == "") || key == ParentsKey && word == "none" {
		return ""
	}
	switch key {
	case "Verification":
		return cmp.Or(methodsOf(value), value)
	case "Derived", "Robustness":
		switch word {
		case "yes", "y", "true", "x", "1", strings.ToLower(key):
			return "yes"
		case "no", "n", "false", "0":
			return "no"
		}
	}
	return value
}
