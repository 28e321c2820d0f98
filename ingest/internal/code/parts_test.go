package code

import (
	"crypto/sha256"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/source"
)

func TestWhichPartsAnEditChanges(t *testing.T) {
	const c = "#define MAX 8\nint f(int);\nint f(int a) {\n  return g(\"a b\") > MAX;\n}\nint g(void) {\n#if A\n  x++;\n#endif\n}\nvoid setUp(void) { y = 1; }\n"
	const python = "LIMIT = 8\ndef f(a):\n    'Words.'\n    if a:\n        a = 1\n    return a\n"
	for _, edit := range []struct{ path, text, old, new, want string }{
		{"a.c", c, "  return", "  /* why */\n\treturn  ", ""},
		{"a.c", c, "MAX 8", "MAX  8 // bar", ""},
		{"a.c", c, "int f(int);", "int f(int);\nint h(void);", ""},
		{"a.c", c, "> MAX", ">= MAX", "f"},
		{"a.c", c, "a b", "a  b", "f"},
		{"a.c", c, "MAX 8", "MAX 9", "(file)"},
		{"a.c", c, "int f(int);", "Limit limit(8);", "(file)"},
		{"a.c", c, "#if A", "#if B", "g"},
		{"a.c", c, "y = 1", "y = 2", "(file)"},
		{"a.py", python, "Words.", "Other words.", ""},
		{"a.py", python, "    return", "        return", "f"},
		{"a.py", python, "= 8", "= 9", "(file)"},
		{"a.java", "class A { }", "{ }", "{ int a; }", "(file)"},
	} {
		library := NewLibrary(source.Memory{})
		before := library.Parts(edit.path, []byte(edit.text)).Parts
		var changed []string
		for _, part := range library.Parts(edit.path, []byte(strings.Replace(edit.text, edit.old, edit.new, 1))).Parts {
			if !slices.ContainsFunc(before, func(old project.Part) bool { return old.Digest == part.Digest }) {
				changed = append(changed, part.Name)
			}
		}
		if got := strings.Join(changed, " "); got != edit.want {
			t.Errorf("%q for %q changes %q, and should change %q", edit.new, edit.old, got, edit.want)
		}
	}
}

func FuzzParts(f *testing.F) {
	f.Add("#include \"a.h\"\nstatic int n;\nint f(void) { n[1].x += 2; }\n", uint8(0))
	f.Add("import a as b\ndef f():\n  '''x'''\n  return b\n", uint8(1))
	f.Fuzz(func(t *testing.T, text string, language uint8) {
		paths := []string{"a.c", "a.py", "a.adb", "a.rs", "a.go"}
		parts := NewLibrary(source.Memory{"a.h": ""}).Parts(paths[int(language)%len(paths)], []byte(text)).Parts
		if parts[0].Name != project.FileLevelName {
			t.Errorf("the first part is %q", parts[0].Name)
		}
	})
}

// Records that people have committed hold these digests, so their recipe must not change.
func TestADigestIsOfTheTokensWhateverTheirNumber(t *testing.T) {
	for _, statements := range []int{0, 1, 30, 500} {
		text := "void f ( ) { " + strings.Repeat("total = g ( step ) ; ", statements) + "} "
		part := NewLibrary(source.Memory{}).Parts("a.c", []byte(text)).Parts[1]
		want := sha256.Sum256([]byte(strings.ReplaceAll(text, " ", "\x00")))
		if part.Digest != string(want[:]) {
			t.Errorf("with %d statements the digest is %x, not %x", statements, part.Digest, want)
		}
		if uses := strings.Join(part.Uses, " "); statements > 0 && uses != "f g step total void" {
			t.Errorf("with %d statements it uses %q", statements, uses)
		}
	}
}

func TestWhatIsIncludedIsReadAsC(t *testing.T) {
	tree := source.Memory{
		"a.c": "int table[] = {\n#include \"rows.inc\"\n};\n", "rows.inc": "#include \"b.h\"\nLIMIT,\n",
		"b.h": "#define LIMIT 8\n", "notes.txt": "LIMIT\n", "unlisted.c": "int x;\n",
	}
	files := NewLibrary(tree).AllParts([]string{"notes.txt", "a.c", "a.c"})
	if got := strings.Join(slices.Sorted(maps.Keys(files)), " "); got != "a.c b.h notes.txt rows.inc" {
		t.Fatalf("it has read %s", got)
	}
	if !slices.Contains(files["rows.inc"].Parts[0].Uses, "LIMIT") || files["notes.txt"].Parts[0].Uses != nil {
		t.Errorf("the names are %v and %v", files["rows.inc"].Parts[0].Uses, files["notes.txt"].Parts[0].Uses)
	}
}
