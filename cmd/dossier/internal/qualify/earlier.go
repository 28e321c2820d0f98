package qualify

import (
	"fmt"
	"time"

	"github.com/dossier/dossier/model/kit"
	"github.com/dossier/dossier/model/record"
	"github.com/dossier/dossier/pipeline"
)

// Earlier words the run that is in the folder, or is empty.
func (d Destination) Earlier() string {
	_, earlier, err := pipeline.ReadKitRun(d.Package())
	if err != nil {
		return ""
	}
	o := earlier.Outcome
	return fmt.Sprintf("that of %s UTC, with %d of %d requirements verified and %d failed",
		earlier.Time.UTC().Format(time.DateTime), o.Verified, o.Total(), len(o.Failed))
}

// CheckPlan refuses a run that would lose the evidence of an earlier one, even if each case that starts were to end.
func (d Destination) CheckPlan(b *Bench, cases []Case) error {
	starts := map[string]bool{}
	for _, c := range cases {
		starts[c.Name] = b.whyLeftOut(c) == ""
	}
	return d.checkLoss(b.Machine, starts)
}

// checkRepeated is CheckPlan for what came of the run.
func (d Destination) checkRepeated(m *kit.Machine, results []Result) error {
	judged := map[string]bool{}
	for _, r := range results {
		judged[r.Name] = r.Verdict != record.Unknown
	}
	return d.checkLoss(m, judged)
}

func (d Destination) checkLoss(m *kit.Machine, judged map[string]bool) error {
	if d.Replace || !pipeline.IsOfKit(d.Package()) {
		return nil
	}
	loss := d.loss(m, judged)
	if loss == "" {
		return nil
	}
	return fmt.Errorf("the earlier run in %s would be lost: %s; name another folder, or add --replace", d.Dir, loss)
}

// loss words what the earlier run holds and a new one, which judges some cases, does not.
func (d Destination) loss(m *kit.Machine, judged map[string]bool) string {
	run, earlier, err := pipeline.ReadKitRun(d.Package())
	if err != nil {
		return "it is not as it was built"
	}
	var lost []string
	for _, r := range run.Cases {
		if r.Verdict != record.Unknown && !judged[r.Name] {
			lost = append(lost, r.Name)
		}
	}
	switch {
	case len(lost) > 0:
		return fmt.Sprintf("this one gives no verdict on %d of its cases, first %s", len(lost), lost[0])
	case run.Program.SHA256 != m.Program.SHA256:
		return fmt.Sprintf("it tested another program (%.12s)", run.Program.SHA256)
	case len(earlier.Signers) > 0:
		return "it is signed, and a build may cite it"
	}
	return ""
}
