package sections

import "testing"

func TestOnlyALastClauseThatSaysWhatToTypeIsARemedy(t *testing.T) {
	for text, want := range map[string]string{
		`this clone is shallow; run "git fetch --unshallow".`:           "this clone is shallow.",
		`no case passes: it hung; find which with "dossier run ID"`:     "no case passes: it hung",
		`it is blocked; mend the unit, or run with --keep-going`:        "it is blocked",
		`it cannot set MODE; let the target set it, or bind it`:         "it cannot set MODE",
		`no inputs were found; drive it with a testlet`:                 "no inputs were found",
		`HM-2 fails: expected 128, got -1; see PR-1`:                    "",
		`"dossier harness" wrote an older harness; it counts no branch`: "",
	} {
		printed := ""
		for _, span := range stated(text) {
			if !span.Remedy {
				printed += span.Text
			}
		}
		if want == "" {
			want = text
		}
		if printed != want || stated(text).String() != text {
			t.Errorf("%q is printed as %q, and elsewhere as %q", text, printed, stated(text))
		}
	}
}
