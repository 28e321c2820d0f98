package target

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"strconv"

	"github.com/dossier/dossier/internal/lazy"
)

// A board may be reset at any time, and its line may lose or change a byte. So it
// says when it starts, and ends each reply in a CRC-32 of all since hello.

// startedLine is what a board writes as it starts, and in reply to all before hello.
const startedLine = `{"started":true}`

func isStarted(line []byte) bool { return string(bytes.TrimSpace(line)) == startedLine }

var checksumEnding = lazy.Regexp(`"crc":"([0-9a-f]{8})"}\r*\n$`)

// splitChecksum returns what the checksum of a reply covers, and the checksum.
func splitChecksum(reply []byte) (body []byte, stated uint32, found bool) {
	at := max(0, bytes.LastIndex(reply, []byte(`"crc":`)))
	match := checksumEnding.FindSubmatch(reply[at:])
	if match == nil {
		return nil, 0, false
	}
	// The pattern admits only what fits.
	number, _ := strconv.ParseUint(string(match[1]), 16, 32)
	return reply[:at], uint32(number), true
}

// extendChecksum adds a request and its reply to the checksum of all before them.
// It reports whether the reply ends in the result.
func extendChecksum(before uint32, request, reply []byte) (after uint32, agrees bool) {
	body, stated, found := splitChecksum(reply)
	after = crc32.Update(before, crc32.IEEETable, bytes.TrimSuffix(request, []byte("\n")))
	after = crc32.Update(after, crc32.IEEETable, body)
	return after, found && stated == after
}

// verify gives up a board whose reply does not follow from the conversation so far.
// A target whose reply to hello has a checksum is held to one from then on.
func (s *Session) verify(what string, request, reply []byte) error {
	if isStarted(reply) {
		return s.Break("was reset before it replied to %s", what)
	}
	if s.requests == 1 && !s.checksummed {
		_, _, s.checksummed = splitChecksum(reply)
	}
	if !s.checksummed {
		return nil
	}
	checksum, agrees := extendChecksum(s.checksum, request, reply)
	if !agrees {
		s.log.add(reply)
		return s.Break("replied to %s with a wrong checksum: it was reset, or the line lost or changed a byte", what)
	}
	s.checksum = checksum
	return nil
}

// helloLine is the request hello. A nonce tells its reply from that to an earlier one.
func helloLine(nonce string) []byte {
	line := fmt.Appendf(nil, `{"op":"hello","protocol":%d,"describe":true`, Protocol)
	if nonce != "" {
		line = appendString(append(line, `,"nonce":`...), nonce)
	}
	return append(line, "}\n"...)
}
