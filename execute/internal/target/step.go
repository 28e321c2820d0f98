package target

import "strconv"

// Step applies inputs, advances the target by dt seconds, and returns its
// outputs.
func (s *Session) Step(dt float64, in Values) (Values, error) {
	request := strconv.AppendFloat([]byte(`{"op":"step","dt":`), dt, 'f', -1, 64)
	request = append(in.appendJSON(append(request, `,"in":`...)), "}\n"...)
	return s.payload("step", request, "out")
}
