package execute

// @relation(TOR-VERDICT-6, scope=file)

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/dossier/dossier/execute/internal/language"
	"github.com/dossier/dossier/execute/internal/target"
	"github.com/dossier/dossier/model/record"
)

// maxFalseStarts is how often in a row a target may fail to start before the
// remaining cases are given its error without a try, and without the wait.
const maxFalseStarts = 3

// A startFailure is a target that did not get as far as its first reset.
type startFailure struct {
	cause error
	log   []string
}

func (f *startFailure) Error() string { return "the case did not start: " + f.cause.Error() }
func (f *startFailure) Unwrap() error { return f.cause }

func (f *startFailure) verdict() record.Verdict {
	if language.Inconclusive(f.cause) {
		return record.Unknown
	}
	return record.Error
}

// A station keeps one copy of a target ready for the next case.
type station struct {
	*rig
	session *target.Session
	// disposable is set for a child or a board without reset, which is replaced instead.
	disposable bool
	// running is the case in hand, and ran holds those that this copy has finished.
	running *planned
	ran     []*planned
}

// open returns a session in its first state. Any error but *startFailure means
// that the run cannot go on.
func (s *station) open(ctx context.Context, p *planned) (*target.Session, error) {
	if s.session == nil {
		if err := s.start(ctx); err != nil {
			return nil, err
		}
	}
	s.running = p
	return s.session, nil
}

func (s *station) start(ctx context.Context) error {
	s.mutex.Lock()
	s.wanted = true
	givenUp, last := s.falseStarts >= maxFalseStarts, s.lastFailure
	s.mutex.Unlock()
	if givenUp {
		return last
	}

	var log []string
	session, err := target.Connect(ctx, s.launch)
	if err == nil {
		log, err = s.greet(session)
	}

	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.reached = s.reached || session != nil
	if !s.reached {
		return s.unreachable(err)
	}
	if err != nil {
		s.falseStarts, s.lastFailure = s.falseStarts+1, &startFailure{err, log}
		return s.lastFailure
	}
	s.session, s.falseStarts = session, 0
	s.reportsCounts = session.ReportsCounts()
	if s.log == nil {
		s.log = log
	}
	said := record.Identity{Name: session.Name, Version: session.Version, Platform: session.Platform, SHA256: s.digest}
	s.hello = cmp.Or(s.hello, &said)
	if *s.hello != said {
		return fmt.Errorf("target %s now calls itself %s, but earlier records are of %s; "+
			"run all the cases on one version", s.name, asNamed(said), asNamed(*s.hello))
	}
	return nil
}

// greet takes a new session through hello and its first reset, or closes it.
func (s *station) greet(session *target.Session) (log []string, err error) {
	err = session.Hello()
	if err == nil {
		err = session.Reset()
		s.disposable = language.Inconclusive(err) && s.canStartAnew()
		if s.disposable {
			err = nil
		}
	}
	output := session.TakeLog()
	err = reported(output, err)
	if err != nil {
		_, _ = session.Close(0)
	}
	return output.Lines, err
}

// reported puts a checker's report before the trouble that it explains.
func reported(output target.Output, trouble error) error {
	switch {
	case output.Report == "":
		return trouble
	case trouble == nil:
		return &target.Broken{Why: output.Report}
	}
	return &target.Broken{Why: output.Report + "; " + trouble.Error()}
}

// release ends a case with the reset for the next one, so that a target which
// dies just after its last reply is charged to the case that killed it. It
// returns the case's log, and the target's trouble if it has any. brokeOff says
// that the case ended in an error of its own, and so has not passed.
//
// A copy that had trouble is replaced. So each case meets one that has reported
// nothing yet, which matters since a sanitizer reports each place only once.
func (s *station) release(brokeOff bool) (log []string, trouble error) {
	if s.running == nil {
		return nil, nil
	}
	defer func() { s.running = nil }()
	own := cmp.Or(s.session.Err(), s.session.Fault())
	// What requests did that were sent ahead and never made is no fault of the case.
	excused := own == nil && brokeOff && s.session.Abandoned()

	var output target.Output
	if s.disposable {
		output, trouble = s.discard(own)
	} else {
		output, trouble = s.reset(own)
	}
	if excused {
		return output.Lines, nil
	}
	return output.Lines, trouble
}

// reset readies the copy for the next case, or gives it up.
func (s *station) reset(trouble error) (target.Output, error) {
	if trouble == nil {
		if err := s.session.Reset(); err != nil {
			trouble = &target.Broken{Why: "after the case, " + err.Error()}
		}
	}
	output := s.session.TakeLog()
	trouble = reported(output, trouble)
	if trouble == nil {
		s.ran = append(s.ran, s.running)
		return output, nil
	}
	// How the copy ends now says nothing of its earlier cases.
	s.endings.unsettle(s.ran, s.running)
	_, _ = s.end()
	return output, trouble
}

// discard ends a copy that has run one case, which answers for how it ends.
func (s *station) discard(trouble error) (target.Output, error) {
	output, err := s.end()
	if trouble == nil && err != nil {
		trouble = &target.Broken{Why: afterTheCase + err.Error()}
	}
	return output, reported(output, trouble)
}

// retire ends the copy after the last case.
func (s *station) retire() {
	if s.session == nil {
		return
	}
	output, err := s.end()
	if trouble := reported(output, err); trouble != nil {
		s.endings.add(ending{why: trouble.Error(), log: output.Lines})
	}
}

// abort ends the copy at once, when the run has no result.
func (s *station) abort() {
	if s.session != nil {
		_, _ = s.session.Close(0)
		s.session = nil
	}
}

// end gives the copy time to end by itself, to write its coverage and to be
// checked for leaks.
func (s *station) end() (target.Output, error) {
	session := s.session
	s.session, s.ran = nil, nil
	if s.endings.hangsAlways() {
		output, _ := session.Close(0)
		return output, nil
	}
	broken := session.Err() != nil
	output, err := session.Close(max(time.Second, s.launch.Timeout))
	if broken || err != nil {
		s.endings.loseCounts()
	}
	if _, hung := errors.AsType[*target.Lingered](err); hung {
		s.endings.hang(err)
	}
	return output, err
}
