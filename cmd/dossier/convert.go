package main

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/dossier/dossier/coverage"
	"github.com/dossier/dossier/evidence"
	"github.com/dossier/dossier/ingest"
	"github.com/dossier/dossier/internal/gitrepo"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/pipeline"
)

func init() { commands = append(commands, convertCommand) }

func convertCommand(t *terminal) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "convert [FILE...] --to markdown|xml|reqif",
		Short: "Write requirements as Markdown, XML or ReqIF",
		Long: `Convert writes the project's requirements in another format: as Markdown or XML
a file for each entry of [[documents]], as ReqIF one file that also states each
requirement's verification status. Given files, it converts those instead, with
no settings. It runs nothing, and never overwrites a file.`,
		Example: "  dossier convert llr.xlsx --to markdown > llr.md\n  dossier convert --to xml --out requirements\n  dossier convert --to reqif --package v1.0 > status.reqif",
	}
	from := revFlag(cmd, "").withResults(cmd)
	to := cmd.Flags().String("to", "", "the `FORMAT` to write: markdown, xml or reqif")
	out := cmd.Flags().String("out", "", "write into the folder `DIR` instead of to standard output")
	built := cmd.Flags().String("package", "", "convert the commit of the review package in `DIR|REV`, with the status that its records give")
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		if !slices.Contains([]string{"markdown", "xml", "reqif"}, *to) {
			return diag.Problem{Message: "convert needs a format", Remedy: "add --to markdown, --to xml or --to reqif"}
		}
		withStatus := *to == "reqif" && len(files) == 0
		if !withStatus && len(from.junit)+len(from.coverage)+len(*built) > 0 {
			return diag.Problem{Message: "results count only where a project is converted to reqif", Remedy: "leave out --junit, --coverage and --package"}
		}
		var (
			a   *pipeline.Analysis
			err error
		)
		if *built != "" {
			a, err = t.restorePackage(cmd, from, *built)
		} else if withStatus {
			a, err = from.recall(cmd.Context(), t)
		}
		if err != nil {
			return err
		}
		var documents *ingest.Documents
		if a != nil {
			documents, err = ingest.ReadDocuments(a.Tree)
		} else {
			documents, err = t.readDocuments(from, files)
		}
		if err != nil {
			return err
		} else if err := noRequirements(documents); err != nil {
			return err
		}
		var c ingest.Conversion
		switch *to {
		case "markdown":
			c, err = documents.Markdown()
		case "xml":
			c = documents.XML()
		default:
			c = exportReqIF(documents, a)
		}
		if err == nil {
			err = t.writeConversion(c, *out)
		}
		if err != nil {
			return err
		}
		for _, f := range documents.Files {
			for _, n := range f.Notices {
				t.notef("%s: warning: %s; %s [%s]", n.Position, n.Message, n.Remedy, n.Rule)
			}
		}
		if n := tallyOf(documents.Files...); n.skipped > 0 {
			t.notef(`Besides %s, the documents have %s that convert does not carry over; "dossier documents --all" lists each.`,
				count(n.requirements, "requirement"), count(n.skipped, "part"))
		}
		return nil
	}
	return cmd
}

// restorePackage analyses a package's commit with the package's records.
func (t *terminal) restorePackage(cmd *cobra.Command, from *sourceFlags, name string) (*pipeline.Analysis, error) {
	if from.rev != "" {
		return nil, diag.Problem{Message: "a package names its own commit", Remedy: "leave out --rev"}
	}
	o, err := from.options(t)
	if err != nil {
		return nil, err
	}
	repo, err := gitrepo.Open(t.dir)
	if err != nil {
		return nil, err
	}
	at, err := findPackage(t, cmd, []string{name})
	if err != nil {
		return nil, err
	}
	var p *evidence.Package
	if at.repo == nil {
		p, err = evidence.OpenFolder(at.name)
	} else {
		p, err = evidence.Open(at.repo, at.name)
	}
	if err != nil {
		return nil, at.explain(err)
	}
	a, err := pipeline.Restore(cmd.Context(), repo, p, o)
	if err == nil {
		printWarnings(t, a)
	}
	return a, err
}

// exportReqIF states the status of each requirement if there is an analysis.
func exportReqIF(documents *ingest.Documents, a *pipeline.Analysis) ingest.Conversion {
	now, status := time.Now(), map[string]string{}
	if a != nil {
		// Of requirements that share an ID, the worst status stands for all.
		worst := map[string]int{}
		for i, r := range a.Coverage.Requirements {
			rank := slices.Index(coverage.Statuses, r.Status)
			if other, shared := worst[r.ID]; !shared || rank < other {
				worst[r.ID], status[r.ID] = rank, statusWords(a, a.Graph.Requirements[i], r.Status)
			}
		}
		if a.Commit != nil {
			now = a.Commit.Time
		}
	}
	if seconds, err := strconv.ParseInt(os.Getenv("SOURCE_DATE_EPOCH"), 10, 64); err == nil {
		now = time.Unix(seconds, 0)
	}
	return documents.ReqIF(status, now)
}

func (t *terminal) writeConversion(c ingest.Conversion, folder string) error {
	if folder == "" {
		if len(c.Files) > 1 {
			return diag.Problem{Message: "the project makes " + count(len(c.Files), "file"), Remedy: "name a folder for them with --out"}
		}
		_, _ = t.out.Write(c.Files[0].Data)
		return nil
	}
	if err := gitrepo.CheckOutside(t.path(folder)); err != nil {
		return err
	}
	if err := os.MkdirAll(t.path(folder), 0o777); err != nil {
		return err
	}
	for i, f := range c.Files {
		if err := createFile(filepath.Join(t.path(folder), f.Path), f.Data); err != nil {
			for _, written := range c.Files[:i] {
				_ = os.Remove(filepath.Join(t.path(folder), written.Path))
			}
			return err
		}
	}
	t.printEntries(c, folder)
	return nil
}

// printEntries gives the settings that read a conversion. Those can name only what lies in the project.
func (t *terminal) printEntries(c ingest.Conversion, folder string) {
	files := count(len(c.Files), "file")
	within, isWithin := t.withinProject(folder)
	if isWithin {
		t.printf("# Wrote %s. These entries of dossier.toml read the result.", files)
	} else {
		within = "requirements"
		t.printf("# Wrote %s to %s, which is outside the project.", files, folder)
		t.printf("# These entries of dossier.toml read the result once it is moved to %s/ beside that file.", within)
	}
	_, _ = t.out.WriteString(c.Settings(within))
}

// withinProject gives the path of a folder that exists as the settings would have it, if they can.
func (t *terminal) withinProject(folder string) (string, bool) {
	var resolved [2]string
	for i, name := range []string{".", folder} {
		absolute, err := filepath.Abs(t.path(name))
		if err == nil {
			resolved[i], err = filepath.EvalSymlinks(absolute)
		}
		if err != nil {
			return "", false
		}
	}
	relative, err := filepath.Rel(resolved[0], resolved[1])
	return filepath.ToSlash(relative), err == nil && filepath.IsLocal(relative)
}
