// Package target speaks the protocol of docs/protocol.md to the software under
// test: one JSON object a line, one reply to each request.
//
// Connect, then Hello, then any requests, then Close. A request fails with
// *Refused, *Unsupported or *Broken. After *Broken the target is not to be trusted.
// Unless that is a Fault it is gone, and every further request fails in the same way.
package target

// @relation(TOR-VERDICT-6, TOR-VERDICT-7, scope=file)

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"time"

	"github.com/dossier/dossier/model/expr"
)

// The limits on what a target may send.
const (
	// MaxLine is the size in bytes of a reply, and of all the log before it.
	MaxLine = 16 << 20
	// MaxDepth is the nesting of objects and arrays.
	MaxDepth = 64
)

// pipeRoom is how much can be written without the target reading any of it.
const pipeRoom = 4096

// Refused is the reply {"error":"why"}.
type Refused struct{ Request, Why string }

func (e *Refused) Error() string { return "the target refused " + e.Request + ": " + e.Why }

// Unsupported is the reply {"unsupported":"why"}.
type Unsupported struct{ Request, Why string }

func (e *Unsupported) Error() string {
	return "the target does not support " + e.Request + ": " + e.Why
}

// Broken is a target that crashed, hung, flooded its output, talked nonsense or
// was caught at a fault.
type Broken struct{ Why string }

func (e *Broken) Error() string { return e.Why }

// A Session is one conversation with a target, for one goroutine.
type Session struct {
	// Name, Version and Platform are from the reply to hello, and Offers is all of it.
	Name, Version, Platform string
	Offers                  Values
	// Declared says how replies are to be read.
	Declared Declarations
	// Called holds the calls of stubs that the last Call reached.
	Called CallLog

	link     link
	reader   *bufio.Reader
	timeout  time.Duration
	watchdog *time.Timer
	overdue  atomic.Bool
	unwatch  func() bool
	broken   *Broken
	log      log
	long     []byte

	// checksummed is set where each reply must end in checksum, extended by that reply.
	serial, checksummed bool
	checksum            uint32

	pipelined bool
	// ahead holds the requests that were sent and whose replies are unread.
	ahead [][]byte
	// fresh is set while the last request was a reset that succeeded.
	fresh    bool
	requests int

	// variant is the one that the target is in, and variants those it has listed.
	variant  int
	variants Variants
	fault    *Broken

	// counts, if not nil, gets what an instrumented target says that a request ran.
	counts                      Counts
	instrumented, reportsCounts bool
}

// Connect starts or dials a target. The session ends when ctx does.
func Connect(ctx context.Context, l Launch) (*Session, error) {
	link, err := l.open(ctx)
	if err != nil {
		return nil, err
	}
	s := &Session{link: link, reader: bufio.NewReaderSize(link, 64<<10), timeout: l.Timeout}
	s.serial, s.checksummed = l.Serial != nil, l.Serial != nil
	s.pipelined = l.Address == "" && l.Dial == nil && !s.serial
	s.Declared, s.instrumented = l.Declared, l.Instrumented
	s.watchdog = time.AfterFunc(time.Hour, func() {
		s.overdue.Store(true)
		link.cut()
	})
	s.watchdog.Stop()
	s.unwatch = context.AfterFunc(ctx, link.cut)
	return s, nil
}

// Close ends the conversation and whatever processes it started. A child has
// the given time to end by itself; the error says if it did not end well. The
// output is all since the last TakeLog.
func (s *Session) Close(patience time.Duration) (Output, error) {
	defer s.link.release()
	defer s.unwatch()
	drained := make(chan struct{})
	go func() {
		defer close(drained)
		s.drain()
	}()
	err := s.end(patience)
	select {
	case <-drained:
	case <-time.After(lastWords):
		s.link.cut()
		<-drained
	}
	if s.broken != nil {
		return s.TakeLog(), nil
	}
	s.broken = &Broken{"the session is closed"}
	return s.TakeLog(), err
}

// end cuts off a target that has said that it never ends, such as the emulator of a board.
func (s *Session) end(patience time.Duration) error {
	if s.Offers["endless"].Value == expr.Bool(true) {
		s.link.cut()
		return nil
	}
	return s.link.end(patience)
}

// lastWords bounds the wait for the output of a child that has ended, which a
// descendant may hold open.
const lastWords = 5 * time.Second

// drain reads the target's output to its end, and logs what is no reply.
func (s *Session) drain() {
	for s.broken == nil {
		line, err := s.readLine(MaxLine)
		if !bytes.HasPrefix(line, []byte("{")) && !s.takeCounts(line) {
			s.log.add(line)
		}
		if err != nil && !errors.Is(err, bufio.ErrBufferFull) {
			return
		}
	}
}

// Err returns the *Broken that ended the session, or nil.
func (s *Session) Err() error {
	if s.broken == nil {
		return nil
	}
	return s.broken
}

// Requests counts the replies received so far.
func (s *Session) Requests() int { return s.requests }

// TakeLog returns the target's own output since the last call: standard output
// first, then standard error.
func (s *Session) TakeLog() Output { return s.log.take().Then(s.link.errorLog()) }

// Fault returns a *Broken for the first reply in which the target found fault
// with the software, or nil. The session can still be closed in order.
func (s *Session) Fault() error {
	if s.fault == nil {
		return nil
	}
	return s.fault
}

// Break gives the target up, for a reply that the protocol does not allow. The
// words follow "the target ".
func (s *Session) Break(format string, args ...any) error {
	if s.broken == nil {
		s.broken = &Broken{"the target " + fmt.Sprintf(format, args...)}
		s.link.cut()
	}
	return s.broken
}

// roundTrip sends one request, which ends in a line break, and returns the line
// of its reply, good until the next request. Messages call the request what.
func (s *Session) roundTrip(what string, request []byte) ([]byte, error) {
	s.fresh = false
	var unsent []byte
	switch {
	case s.broken != nil:
		return nil, s.broken
	case len(s.ahead) == 0:
		unsent = request
	case bytes.Equal(s.ahead[0], request):
		s.ahead = s.ahead[1:]
	default:
		return nil, s.Break("was sent other requests ahead of %s, which is a fault in dossier", what)
	}
	reply, err := s.receive(what, unsent)
	if err != nil {
		return nil, err
	}
	return reply, s.verify(what, request, reply)
}

// receive writes what is yet unsent, and reads up to the next reply. A failed
// write goes unreported, as the read that follows tells more.
func (s *Session) receive(what string, unsent []byte) ([]byte, error) {
	s.watchdog.Reset(s.timeout)
	defer s.watchdog.Stop()
	if len(unsent) > pipeRoom {
		// The target may write before it has read it all.
		written := make(chan struct{})
		go func() {
			defer close(written)
			_, _ = s.link.Write(unsent)
		}()
		defer func() { <-written }()
	} else if len(unsent) > 0 {
		_, _ = s.link.Write(unsent)
	}
	for room := MaxLine; ; {
		line, err := s.readLine(room)
		room -= len(line)
		if err == nil && line[0] == '{' && room >= 0 {
			// An emulated board says that it has started, and then hears hello.
			if s.requests == 0 && isStarted(line) {
				continue
			}
			s.requests++
			return line, nil
		}
		// A line that a crash cut short has no counts to be trusted.
		if err != nil || !s.takeCounts(line) {
			s.log.add(line)
		}
		switch {
		case s.broken != nil:
			return nil, s.broken
		case room < 0:
			return nil, s.Break("flooded its output with more than %d MiB in reply to %s", MaxLine>>20, what)
		case err != nil && s.overdue.Load() && s.requests == 0:
			return nil, s.Break("gave no reply to %s within %s; each reply must be a line that starts with {, and be flushed", what, s.timeout)
		case err != nil && s.overdue.Load():
			return nil, s.Break("gave no reply to %s within %s", what, s.timeout)
		case err != nil:
			return nil, s.Break("%s before it replied to %s", s.link.fate(), what)
		}
	}
}

// readLine stops early at a line that is longer than room.
func (s *Session) readLine(room int) ([]byte, error) {
	line, err := s.reader.ReadSlice('\n')
	if !errors.Is(err, bufio.ErrBufferFull) {
		return line, err
	}
	s.long = append(s.long[:0], line...)
	for errors.Is(err, bufio.ErrBufferFull) && len(s.long) <= room {
		line, err = s.reader.ReadSlice('\n')
		s.long = append(s.long, line...)
	}
	return s.long, err
}

// SendAhead sends requests before their turn, where the target allows it, so
// that they cost one wait together. The caller then makes the same requests in
// the same order, or breaks off with Reset.
func (s *Session) SendAhead(requests ...Request) {
	if !s.pipelined || s.broken != nil || len(s.ahead) > 0 {
		return
	}
	batch := make([]byte, 0, 512)
	size := 0
	for _, r := range requests {
		if batch = r.appendLine(batch); len(batch) > pipeRoom {
			break
		}
		s.ahead = append(s.ahead, batch[size:])
		size = len(batch)
	}
	s.watchdog.Reset(s.timeout)
	_, _ = s.link.Write(batch[:size])
	s.watchdog.Stop()
}

// Abandoned reports whether requests other than a reset were sent ahead and
// never made. What they do to the target is no fault of the case.
func (s *Session) Abandoned() bool {
	return len(s.ahead) > 0 && !bytes.Equal(s.ahead[0], resetLine)
}
