package qualify

import (
	"archive/zip"
	"bytes"
	"encoding/base64"
	"encoding/json"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/dossier/dossier/internal/installed"
)

// use unpacks the files that several cases share. A file that is there already stays.
func (s *session) use(ts *testscript.TestScript, args []string) {
	data, err := fs.ReadFile(s.bench.Kit, "fixtures/"+args[0]+".txtar")
	ts.Check(err)
	archive := txtar.Parse(data)
	s.nameCompiler(archive)
	for _, file := range archive.Files {
		_, absent := os.Lstat(ts.MkAbs(file.Name))
		if absent != nil {
			save(ts, file.Name, string(file.Data))
		}
	}
}

func save(ts *testscript.TestScript, name, text string) {
	ts.Check(os.MkdirAll(filepath.Dir(ts.MkAbs(name)), 0o777))
	ts.Check(os.WriteFile(ts.MkAbs(name), []byte(text), 0o666))
}

// unescape reads the escapes by which one line of a script stands for any bytes.
func unescape(text string) string {
	escape := regexp.MustCompile(`\\([ntr\\]|x[[:xdigit:]]{2}|u[[:xdigit:]]{4})`)
	return escape.ReplaceAllStringFunc(text, func(escaped string) string {
		unescaped, _ := strconv.Unquote(`"` + escaped + `"`)
		return unescaped
	})
}

func replace(ts *testscript.TestScript, args []string) {
	text := ts.ReadFile(args[0])
	old := unescape(args[1])
	if n := strings.Count(text, old); n != 1 {
		ts.Fatalf("%s holds the text %d times, not once", args[0], n)
	}
	save(ts, args[0], strings.Replace(text, old, unescape(args[2]), 1))
}

func write(ts *testscript.TestScript, args []string) { save(ts, args[0], unescape(args[1])) }

func appendTo(ts *testscript.TestScript, args []string) {
	save(ts, args[0], ts.ReadFile(args[0])+unescape(args[1]))
}

func pack(ts *testscript.TestScript, args []string) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	ts.Check(archive.AddFS(os.DirFS(ts.MkAbs(args[1]))))
	ts.Check(archive.Close())
	save(ts, args[0], packed.String())
}

func digest(ts *testscript.TestScript, args []string) {
	sum, err := installed.Digest(ts.MkAbs(args[0]))
	ts.Check(err)
	ts.Setenv(args[1], sum)
}

// restate is replace for a file of a package, and puts the new digest in the manifest. No signature is made anew.
func restate(ts *testscript.TestScript, args []string) {
	file := ts.MkAbs(filepath.Join(args[0], args[1]))
	manifest := filepath.Join(args[0], "manifest.dsse.json")
	before, err := installed.Digest(file)
	ts.Check(err)
	replace(ts, []string{file, args[2], args[3]})
	after, err := installed.Digest(file)
	ts.Check(err)
	var envelope struct{ Payload []byte }
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(manifest)), &envelope))
	restated := bytes.ReplaceAll(envelope.Payload, []byte(before), []byte(after))
	encode := base64.StdEncoding.EncodeToString
	replace(ts, []string{manifest, encode(envelope.Payload), encode(restated)})
}
