package grammar

import "github.com/dossier/dossier/model/expr"

// guards let a reading pass or not, and may change its scope. Those on types pass an unknown one.
var guards = map[string]func(*scope) bool{
	"isSimple":      typed((*expr.Type).Simple),
	"isNumber":      typed((*expr.Type).Numeric),
	"isWord":        typed(func(t *expr.Type) bool { return !t.Numeric() }),
	"isOrdered":     typed(func(t *expr.Type) bool { return t.Numeric() || t.Kind == expr.Enumeration }),
	"isFloat":       typed(func(t *expr.Type) bool { return t.Bits > 0 }),
	"isInteger":     typed(func(t *expr.Type) bool { return t.Kind == expr.Integer }),
	"isReal":        typed(func(t *expr.Type) bool { return t.Kind == expr.Real }),
	"isBoolean":     typed(func(t *expr.Type) bool { return t.Kind == expr.Boolean }),
	"isString":      typed(func(t *expr.Type) bool { return t.Kind == expr.String }),
	"isEnumeration": typed(func(t *expr.Type) bool { return t.Kind == expr.Enumeration }),

	"hasUnit":   func(s *scope) bool { return s.typ != nil && s.typ.Unit != nil },
	"hasNoUnit": typed(func(t *expr.Type) bool { return t.Unit == nil }),

	"whole":      becomes(expr.AnyInteger),
	"fractional": becomes(expr.AnyReal),
	"truth":      becomes(expr.Truth),
	"untyped":    becomes(nil),
	"hush":       hush,

	"firstValue": once(saidValue),
	"firstFlow":  once(saidFlow),

	// After "If", a state that shall be might as well be a data interaction, and needs the attribute Template.
	"opensWithIf":    says(saidIf),
	"isNoConstraint": once(saidIf),

	"isOperational": func(s *scope) bool { return s.service == nil },

	"isPlain":  func(s *scope) bool { return !s.computed },
	"plain":    computes(false),
	"computed": computes(true),
}

// The parts that rule out others.
const (
	saidValue uint8 = 1 << iota
	saidFlow
	saidIf
)

func says(bit uint8) func(*scope) bool {
	return func(s *scope) bool {
		s.said |= bit
		return true
	}
}

func hush(s *scope) bool {
	s.hushed = true
	return true
}

func computes(computed bool) func(*scope) bool {
	return func(s *scope) bool {
		s.computed = computed
		return true
	}
}

func typed(fits func(*expr.Type) bool) func(*scope) bool {
	return func(s *scope) bool { return s.typ == nil || fits(s.typ) }
}

func becomes(t *expr.Type) func(*scope) bool {
	return func(s *scope) bool {
		s.typ = t
		return true
	}
}

func once(bit uint8) func(*scope) bool {
	return func(s *scope) bool {
		first := s.said&bit == 0
		s.said |= bit
		return first
	}
}
