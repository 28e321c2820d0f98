package main

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/dossier/dossier/coverage"
	"github.com/dossier/dossier/ingest"
	"github.com/dossier/dossier/internal/diag"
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
		Example: "  dossier convert llr.xlsx --to markdown > llr.md\n  dossier convert --to xml --out requirements\n  dossier convert --to reqif --junit 'results/*.xml' > status.reqif",
	}
	from := revFlag(cmd, "").withResults(cmd)
	to := cmd.Flags().String("to", "", "the `FORMAT` to write: markdown, xml or reqif")
	out := cmd.Flags().String("out", "", "write into the folder `DIR` instead of to standard output")
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		if !slices.Contains([]string{"markdown", "xml", "reqif"}, *to) {
			return diag.Problem{Message: "convert needs a format", Remedy: "add --to markdown, --to xml or --to reqif"}
		}
		if len(from.junit)+len(from.coverage) > 0 && (*to != "reqif" || len(files) > 0) {
			return diag.Problem{Message: "results count only where a project is converted to reqif", Remedy: "leave out --junit and --coverage"}
		}
		documents, err := t.readDocuments(from, files)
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
			c, err = t.exportReqIF(cmd.Context(), from, documents, len(files) == 0)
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

func (t *terminal) exportReqIF(ctx context.Context, from *sourceFlags, documents *ingest.Documents, whole bool) (ingest.Conversion, error) {
	now, status := time.Now(), map[string]string{}
	if whole {
		a, err := from.analyse(ctx, t)
		if err != nil {
			return ingest.Conversion{}, err
		}
		// Of requirements that share an ID, the worst status stands for all.
		for _, r := range a.Coverage.Requirements {
			if other, shared := status[r.ID]; !shared || slices.Index(coverage.Statuses, r.Status) < slices.Index(coverage.Statuses, coverage.Status(other)) {
				status[r.ID] = string(r.Status)
			}
		}
		if a.Commit != nil {
			now = a.Commit.Time
		}
	}
	if seconds, err := strconv.ParseInt(os.Getenv("SOURCE_DATE_EPOCH"), 10, 64); err == nil {
		now = time.Unix(seconds, 0)
	}
	return documents.ReqIF(status, now), nil
}

func (t *terminal) writeConversion(c ingest.Conversion, folder string) error {
	if folder == "" {
		if len(c.Files) > 1 {
			return diag.Problem{Message: "the project makes " + count(len(c.Files), "file"), Remedy: "name a folder for them with --out"}
		}
		_, _ = t.out.Write(c.Files[0].Data)
		return nil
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
	t.printf("# Wrote %s. These entries of dossier.toml read the result.", count(len(c.Files), "file"))
	_, _ = t.out.WriteString(c.Settings(filepath.ToSlash(folder)))
	return nil
}
