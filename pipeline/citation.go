package pipeline

// @relation(TOR-PACKAGE-2, scope=file)

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/dossier/dossier/evidence"
	"github.com/dossier/dossier/internal/installed"
	"github.com/dossier/dossier/model/kit"
)

// cite checks the package of a run of the kit, and holds it against the running program. It returns nil if the
// options name none.
func (o BuildOptions) cite() (*kit.Citation, error) {
	if o.Qualification == "" {
		return nil, nil
	}
	_, c, err := ReadKitRun(o.Qualification)
	if err != nil {
		return nil, err
	}
	self, err := os.Executable()
	if err == nil {
		c.ProgramSHA256, err = installed.Digest(self)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot compare this program with the one that was tested: %w", err)
	}
	host, absent := installed.FMUHost(self)
	if absent == nil {
		c.FMUHostSHA256, err = installed.Digest(host)
	}
	c.System = installed.System()
	c.RanElsewhere = len(o.Records) > 0
	c.Caveats = caveats(c)
	return c, err
}

// verifyKitPackage takes the package's folder, or the one that "dossier qualify" was given.
//
// @implements TOR-PACKAGE-4
func verifyKitPackage(dir string) (*evidence.Verification, error) {
	const remedy = `name the folder that "dossier qualify" wrote`
	for _, folder := range []string{dir, filepath.Join(dir, "package")} {
		_, absent := os.Lstat(filepath.Join(folder, evidence.ManifestFile))
		if absent != nil {
			continue
		}
		v, err := evidence.VerifyFolder(folder, nil)
		switch {
		case err != nil:
			return nil, err
		case !v.Intact:
			return nil, fmt.Errorf("%s is not as it was built (%s); take a fresh copy, or run the kit again",
				folder, v.Faults[0])
		case v.Files[kitFile] == nil:
			return nil, fmt.Errorf("%s is the package of a project, not of the qualification kit; %s", folder, remedy)
		}
		return v, nil
	}
	return nil, fmt.Errorf("there is no package in %s; %s", dir, remedy)
}

// ReadKitRun checks the package of a run of the kit, and returns the run and what a build would cite of it.
func ReadKitRun(dir string) (*kit.Run, *kit.Citation, error) {
	v, err := verifyKitPackage(dir)
	if err != nil {
		return nil, nil, err
	}
	return citationOf(v)
}

func citationOf(v *evidence.Verification) (*kit.Run, *kit.Citation, error) {
	stored, err := readData[kitDocument](v.Files, kitFile)
	if err != nil {
		return nil, nil, err
	}
	run := cmp.Or(stored.Run, &kit.Run{})
	c := &kit.Citation{
		ManifestSHA256: sha256Hex(v.Files[evidence.ManifestFile]),
		Time:           v.Provenance.Time,
		Signers:        []string{},
		Tested:         run.Machine,
		Outcome:        stored.Outcome,
	}
	for _, s := range v.Signatures {
		c.Signers = append(c.Signers, fmt.Sprintf("%s, as %s (certificate %.16s)", s.Name, s.Role, s.Fingerprint))
	}
	return run, c, nil
}

// caveats words each reason for which a run of the kit does not speak for a build.
//
// @implements TOR-PACKAGE-3
func caveats(c *kit.Citation) []string {
	all := []string{}
	add := func(format string, args ...any) { all = append(all, fmt.Sprintf(format, args...)) }
	tested := c.Tested.Program.SHA256
	if tested != c.ProgramSHA256 {
		add("the digests differ: it tested the program %.12s, and this one is %.12s", tested, c.ProgramSHA256)
	}
	testedHost := cmp.Or(c.Tested.Tool(kit.FMUHost).SHA256, "none")
	if c.FMUHostSHA256 != "" && testedHost != c.FMUHostSHA256 {
		add("the digests of dossier-fmu differ: it had %.12s, and this one is %.12s", testedHost, c.FMUHostSHA256)
	}
	if c.Tested.System != c.System {
		add("the systems differ: it ran on %q, and this is %q", c.Tested.System, c.System)
	}
	if c.RanElsewhere {
		add("the cases ran elsewhere, under a dossier whose digest is not known")
	}
	o := c.Outcome
	if len(o.Failed) > 0 {
		add("%d of its %d requirements failed (%s)", len(o.Failed), o.Total(), someOf(o.Failed))
	}
	if len(o.Unknown) > 0 {
		add("it left %d of its %d requirements unknown (%s)", len(o.Unknown), o.Total(), someOf(o.Unknown))
	}
	if o.Total() == 0 {
		add("it has no requirements")
	}
	if len(c.Signers) == 0 {
		add("it is unsigned, so anyone may have made it")
	}
	return all
}

func someOf(ids []string) string {
	const named = 3
	if len(ids) > named {
		return strings.Join(ids[:named], ", ") + ", …"
	}
	return strings.Join(ids, ", ")
}
