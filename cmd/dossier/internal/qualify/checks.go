package qualify

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// These two are read as any outside program would read them, and share nothing with the code that writes them.
type (
	requirementStatus struct{ ID, Status, Reason string }
	finding           struct{ Severity, Rule, Subject, Message string }
)

func (s *session) status(ts *testscript.TestScript, negated bool, args []string) {
	if len(args) < 2 || len(args) > 3 || negated && len(args) > 2 {
		ts.Fatalf("usage: status ID STATUS[,STATUS] [REASON], or ! status ID STATUS[,STATUS]")
	}
	wanted := strings.Split(args[1], ",")
	i := slices.IndexFunc(s.statuses, func(r requirementStatus) bool { return r.ID == args[0] })
	if i < 0 || s.statuses[i].Status == "" {
		ts.Fatalf("the last build gives %s no status", args[0])
	}
	r := s.statuses[i]
	ts.Logf("[found] %s", strings.TrimSuffix(r.Status+": "+r.Reason, ": "))
	if slices.Contains(wanted, r.Status) == negated {
		ts.Fatalf("%s is %s", r.ID, r.Status)
	}
	if len(args) == 2 {
		return
	}
	matches, err := regexp.MatchString(args[2], r.Reason)
	ts.Check(err)
	if !matches {
		ts.Fatalf("the reason is %q", r.Reason)
	}
}

func (s *session) finding(ts *testscript.TestScript, negated bool, args []string) {
	if len(args) < 1 || len(args) > 3 {
		ts.Fatalf("usage: [!] finding RULE [SUBJECT [SEVERITY]]")
	}
	if s.findings == nil {
		ts.Fatalf("there has been no build and no audit")
	}
	var wanted [3]string
	copy(wanted[:], args)
	fits := func(pattern, value string) bool { return cmp.Or(pattern, "*") == "*" || pattern == value }
	found := false
	for _, f := range s.findings {
		if fits(wanted[0], f.Rule) && fits(wanted[1], f.Subject) && fits(wanted[2], f.Severity) {
			ts.Logf("[found] %s %s %s: %s", f.Severity, f.Rule, f.Subject, f.Message)
			found = true
		}
	}
	if found && negated {
		ts.Fatalf("there is such a finding")
	}
	if !found && !negated {
		ts.Fatalf("there is no such finding")
	}
}
