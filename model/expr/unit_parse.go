package expr

import (
	"math/big"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// maxFactors is the most units in a product.
const maxFactors = 8

// unitsByName finds a unit of the table by any of its spellings.
type unitsByName map[string]*Unit

var knownUnits = sync.OnceValue(func() unitsByName {
	known := unitsByName{}
	for _, row := range unitTable {
		u := &Unit{dimension: row.base, size: big.NewRat(1, 1)}
		if row.size != "" {
			u, _ = known.parse(row.size)
		}
		if row.overPi {
			u.overPi++
		}
		if row.percent {
			u.percent++
		}
		u.zero, _ = new(big.Rat).SetString(row.zero)
		names := strings.Split(row.names, ", ")
		u.symbol = names[0]
		for _, name := range names {
			known[name] = u
		}
	}
	return known
})

// UnitSymbols lists the symbol of each unit in the table.
func UnitSymbols() []string {
	var symbols []string
	for _, row := range unitTable {
		symbol, _, _ := strings.Cut(row.names, ",")
		symbols = append(symbols, symbol)
	}
	return symbols
}

// ParseUnit reads text that is a unit and nothing else. It may start with a scale: "0.1 m/s", "1/128 kt".
func ParseUnit(text string) (*Unit, bool) { return knownUnits().parse(text) }

// CutUnit reads the longest unit at the start of a text, and gives its length in bytes. That is 0
// if there is none. Units are joined by *, · or / with no space, or by "per", and may have a power:
// "kg*m/s^2", "m/s²", "feet per minute".
func CutUnit(text string) (*Unit, int) { return knownUnits().cut(text) }

var scalePattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^([0-9]{1,30}/[1-9][0-9]{0,29}|[0-9]{1,30}(\.[0-9]{1,30})?) `)
})

func (known unitsByName) parse(text string) (*Unit, bool) {
	written := scalePattern().FindString(text)
	u, length := known.cut(text[len(written):])
	switch {
	case u == nil || len(written)+length < len(text):
		return nil, false
	case written == "":
		return u, true
	}
	scale := fractionOf(strings.TrimSpace(written))
	if scale.Sign() == 0 {
		return nil, false
	}
	scaled := *u
	scaled.symbol, scaled.size = written+u.symbol, new(big.Rat).Mul(u.size, scale)
	if u.zero != nil {
		scaled.zero = new(big.Rat).Quo(u.zero, scale)
	}
	return &scaled, true
}

// fractionOf reads both parts as decimals, even with a leading 0.
func fractionOf(text string) *big.Rat {
	numerator, denominator, isFraction := strings.Cut(text, "/")
	r, _ := new(big.Rat).SetString(numerator)
	if isFraction {
		d, _ := new(big.Rat).SetString(denominator)
		r.Quo(r, d)
	}
	return r
}

func (known unitsByName) cut(text string) (product *Unit, length int) {
	rest, sign := text, 1
	for range maxFactors {
		u, size := known.name(rest)
		if u == nil {
			break
		}
		exponent, digits := cutExponent(rest[size:])
		if product == nil && exponent == 1 {
			product = u
		} else {
			product = product.Times(u, sign*exponent)
		}
		rest = rest[size+digits:]
		length = len(text) - len(rest)

		sign, rest = cutJoint(rest)
		if sign == 0 {
			break
		}
	}
	return product, length
}

// joints has the power that each gives to the unit behind it.
var joints = map[string]int{"*": 1, "·": 1, "⋅": 1, "/": -1, " per ": -1}

func cutJoint(text string) (sign int, rest string) {
	for joint, sign := range joints {
		rest, found := strings.CutPrefix(text, joint)
		if found {
			return sign, rest
		}
	}
	return 0, text
}

// maxUnitName is in bytes.
const maxUnitName = 20

// name finds the longest spelling at the start of a text that is no part of a longer word.
func (known unitsByName) name(text string) (*Unit, int) {
	for size := min(len(text), maxUnitName); size > 0; size-- {
		next, _ := utf8.DecodeRuneInString(text[size:])
		u := known[text[:size]]
		if u != nil && next != '_' && !unicode.IsLetter(next) && !unicode.IsDigit(next) {
			return u, size
		}
	}
	return nil, 0
}

// cutExponent reads a power of one digit, and gives 1 where there is none.
func cutExponent(text string) (exponent, length int) {
	for i, raised := range []string{"²", "³"} {
		if strings.HasPrefix(text, raised) {
			return 2 + i, len(raised)
		}
	}
	digits, found := strings.CutPrefix(text, "^")
	digits, negative := strings.CutPrefix(digits, "-")
	if !found || digits == "" || !isDigit(digits[0]) || len(digits) > 1 && isDigit(digits[1]) {
		return 1, 0
	}
	exponent = int(digits[0] - '0')
	if negative {
		exponent = -exponent
	}
	return exponent, len(text) - len(digits) + 1
}
