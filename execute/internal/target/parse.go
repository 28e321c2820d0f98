package target

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/expr"
)

// bareWords are what Python prints for the floats that JSON lacks. The decoder gets
// a numeral in place of each.
var bareWords = []struct {
	word    string
	numeral json.Number
	value   expr.Value
}{
	{word: "NaN", numeral: "0e99990", value: expr.NaN},
	{word: "Infinity", numeral: "0e99991", value: expr.Infinity},
	{word: "-Infinity", numeral: "0e99992", value: expr.NegativeInfinity},
}

// token matches a string, so that no word is looked for in it, or a run of what
// numbers and words are made of.
var token = lazy.Regexp(`"(?:[^"\\]|\\.)*"|[-+.\w]+`)

func parse(line []byte) (Values, error) {
	line = bytes.TrimSpace(line)
	if string(line) == "{}" {
		return nil, nil
	}
	var r reader
	decoded, err := decodeJSON(line)
	if err != nil {
		r.bare = true
		decoded, err = decodeJSON(token.ReplaceAllFunc(line, numeralFor))
	}
	if err != nil {
		return nil, err
	}
	d, err := r.datumOf(decoded, 0)
	return d.Fields, err
}

func numeralFor(token []byte) []byte {
	for _, bare := range bareWords {
		switch string(token) {
		case bare.word:
			return []byte(bare.numeral)
		case string(bare.numeral):
			return []byte("0") // which is what it says
		}
	}
	return token
}

func decodeJSON(line []byte) (any, error) {
	decoder := json.NewDecoder(bytes.NewReader(line))
	decoder.UseNumber()
	var decoded any
	if err := decoder.Decode(&decoded); err != nil {
		return nil, err
	}
	if rest := line[decoder.InputOffset():]; len(rest) > 0 {
		return nil, fmt.Errorf("%s follows the object", excerpt(rest))
	}
	return decoded, nil
}

// A reader converts what encoding/json decoded with UseNumber.
type reader struct {
	// bare is set where numerals stand in for bareWords.
	bare bool
}

func (r reader) datumOf(decoded any, depth int) (d Datum, err error) {
	if depth > MaxDepth {
		return d, fmt.Errorf("it nests more than %d deep", MaxDepth)
	}
	switch x := decoded.(type) {
	case bool:
		d.Value = expr.Bool(x)
	case string:
		d.Value = expr.Text(x)
	case json.Number:
		d.Value, err = r.number(x)
	case []any:
		d.Items = make([]Datum, len(x))
		for i := 0; i < len(x) && err == nil; i++ {
			d.Items[i], err = r.datumOf(x[i], depth+1)
		}
	case map[string]any:
		d.Fields = make(Values, len(x))
		for name, field := range x {
			d.Fields[name], err = r.datumOf(field, depth+1)
			if err != nil {
				break
			}
		}
	}
	return d, err
}

func (r reader) number(x json.Number) (v expr.Value, err error) {
	for i := 0; r.bare && i < len(bareWords); i++ {
		if x == bareWords[i].numeral {
			return bareWords[i].value, nil
		}
	}
	// Fifteen characters without an exponent survive a float64 exactly.
	if len(x) <= 15 && !strings.ContainsAny(string(x), "eE") {
		f, _ := x.Float64()
		v = expr.Float(f)
	} else {
		v, _ = expr.ParseNumber(string(x))
	}
	switch {
	case !v.Known():
		return v, fmt.Errorf("the number %s is too long", excerpt([]byte(x)))
	case v.IsZero() && x[0] == '-':
		return expr.NegativeZero, nil
	}
	return v, nil
}
