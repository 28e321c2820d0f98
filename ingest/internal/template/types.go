package template

import (
	"cmp"
	"maps"
	"slices"

	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/expr"
)

// typeOpening matches at least every text that starts as a type's definition.
var typeOpening = lazy.Regexp(`(?i)^\W*(the\W+)?\S+\s+[*_]*type\W+shall\W`)

const simpleWordings = `"an enumeration of A, B and C", "an integer within [a, b] range", ` +
	`"a real within [a, b] range with resolution r", "a 32-bit float", "a boolean", ` +
	`"a string of length within [a, b] range" or "an array of N T"`

// newType reads "The T type shall be" and returns what follows. The name
// counts as broken until the type is added.
func (r *reading) newType() (*expr.Type, words, error) {
	name, rest, ok := r.all.skip("the").cut("type shall be")
	if !ok || !name.isName() {
		return nil, nil, r.expected(r.all, `"The T type shall be …"`)
	}
	t := &expr.Type{Name: name.String(), Requirement: r.Requirement.ID, Position: r.Item.Position}
	if first := r.types[t.Name]; first != nil {
		remedy := "rename or remove one of them"
		return nil, nil, r.errorf(name, remedy, "the type %s is already defined by %s", t.Name, first.Requirement)
	}
	r.broken[t.Name] = true
	return t, rest.trimData(), nil
}

func (p *parser) addType(t *expr.Type) {
	p.types[t.Name] = t
	p.spec.Types = append(p.spec.Types, t)
}

func (r *reading) simpleType() error {
	t, rest, err := r.newType()
	if err != nil {
		return err
	}
	rest, unit, err := r.measuredIn(t, rest.skip("an", "a"))
	if err != nil {
		return err
	}
	r.hasUnits = r.hasUnits || t.Unit != nil
	if list, ok := rest.cutPrefix("enumeration of"); ok {
		err = r.enumeration(t, list)
	} else if bounds, ok := rest.cutPrefix("integer within"); ok {
		t.Kind = expr.Integer
		err = r.wholeBounds(t, bounds)
	} else if bounds, ok := rest.cutPrefix("string of length within"); ok {
		t.Kind = expr.String
		err = r.wholeBounds(t, bounds)
	} else if bounds, ok := rest.cutPrefix("real within"); ok {
		err = r.real(t, bounds)
	} else if bits, bounds := floatWidth(rest); bits > 0 {
		err = r.float(t, bits, bounds)
	} else if len(rest) == 1 && rest[0].is("boolean") {
		t.Kind = expr.Boolean
	} else {
		err = r.expected(rest, simpleWordings)
	}
	if err == nil && t.Unit != nil && !t.Numeric() {
		err = r.errorf(unit, "remove it", "only a number can have a physical unit")
	}
	if err == nil {
		r.addType(t)
	}
	return err
}

func (r *reading) enumeration(t *expr.Type, list words) error {
	t.Kind = expr.Enumeration
	seen := map[string]bool{}
	numbered := map[expr.Value]string{}
	for _, item := range names(list) {
		literal, numeral, hasNumber := item.cut("=")
		name := literal.String()
		number, _ := expr.ParseNumber(numeral.String())
		switch {
		case !literal.isName():
			return r.errorf(item, "write each literal as one word, with commas between them", "%q is not a name", name)
		case seen[name]:
			return r.errorf(item, "remove one", "the literal %s is listed twice", name)
		case hasNumber && !number.IsInteger():
			return r.errorf(item, "write a whole number", "%q is not the number of a literal", numeral)
		case len(seen) > 0 && hasNumber != (len(numbered) > 0):
			return r.errorf(item, "give a number to every literal, or to none", "only some literals of %s have a number", t.Name)
		case numbered[number] != "":
			return r.errorf(item, "keep one name for each number", "%s has the same number as %s", name, numbered[number])
		case hasNumber:
			numbered[number] = name
		}
		seen[name] = true
		t.Literals = append(t.Literals, name)
	}
	if len(t.Literals) == 0 {
		return r.expected(nil, `"an enumeration of A, B and C"`)
	}
	t.Numbers = slices.SortedFunc(maps.Keys(numbered), expr.Value.Compare)
	for i, number := range t.Numbers {
		t.Literals[i] = numbered[number]
	}
	return nil
}

// floatWidth reads "32-bit float" or "64-bit float", and gives 0 for other words.
func floatWidth(w words) (bits int, rest words) {
	if len(w) == 0 {
		return 0, nil
	}
	rest, ok := w[1:].skip("-").cutPrefix("bit float")
	if !ok {
		return 0, nil
	}
	return map[string]int{"32": 32, "64": 64}[w[0].text], rest
}

func (r *reading) float(t *expr.Type, bits int, w words) error {
	all := expr.NewFloat(bits)
	t.Kind, t.Bits, t.Min, t.Max = expr.Real, bits, all.Min, all.Max
	if len(w) == 0 {
		return nil
	}
	bounds, ok := w.cutPrefix("within")
	if !ok {
		return r.expected(w, `"within [a, b] range", or nothing`)
	}
	if err := r.typeBounds(t, bounds); err != nil {
		return err
	}
	t.Min, t.Max = t.Nearest(t.Min), t.Nearest(t.Max)
	if !t.Min.IsNumber() || !t.Max.IsNumber() {
		return r.errorf(bounds, "narrow the range", "a %d-bit float cannot hold the bounds of %s", bits, t.Name)
	}
	return nil
}

// names splits "A, B and C". A word AND between commas, or at the end, is a name like any other.
func names(list words) []words {
	list = list.trimData()
	if last := len(list) - 1; last >= 0 && list[last].is("and") {
		return append(joined(list[:last]), list[last:])
	}
	return joined(list)
}

func joined(list words) []words {
	var all []words
	for _, part := range list.trim().split(",", ";") {
		if len(part) == 1 {
			all = append(all, part)
		} else {
			all = append(all, part.trim().split("and")...)
		}
	}
	return all
}

func (r *reading) wholeBounds(t *expr.Type, w words) error {
	t.Step = expr.Int(1)
	if err := r.typeBounds(t, w); err != nil {
		return err
	}
	if !t.Min.Rat().IsInt() || !t.Max.Rat().IsInt() {
		return r.errorf(w, "write whole numbers, or make the type a real", "the bounds of %s are not integers", t.Name)
	}
	if t.Kind == expr.String && (t.Min.Float64() < 0 || t.Max.Float64() > maxStringLength) {
		return r.errorf(w, "narrow the range", "the length of a string must lie within [0, %d]", maxStringLength)
	}
	return nil
}

func (r *reading) real(t *expr.Type, w words) error {
	t.Kind = expr.Real
	bounds, resolution, ok := w.cut("with")
	if !ok {
		remedy := `add "with resolution r", which sets the distance between neighbouring test values`
		return r.errorf(w, remedy, "the real type %s has no resolution", t.Name)
	}
	resolution = resolution.skip("a").skip("resolution of", "resolution")
	var err error
	t.Step, err = r.declaredNumber(resolution, t, asDifference)
	if err != nil {
		return err
	}
	if !t.Step.Known() || t.Step.Float64() <= 0 {
		return r.errorf(resolution, "write a number above 0, such as 0.01", "%q is not a resolution", resolution)
	}
	return r.typeBounds(t, bounds.trim())
}

func (r *reading) typeBounds(t *expr.Type, w words) error {
	low, high, err := r.brackets(w)
	if err != nil {
		return err
	}
	var lowErr, highErr error
	t.Min, lowErr = r.declaredNumber(low, t, asValue)
	t.Max, highErr = r.declaredNumber(high, t, asValue)
	if lowErr != nil || highErr != nil {
		return cmp.Or(lowErr, highErr)
	}
	if !t.Min.Known() || !t.Max.Known() {
		remedy := "write two plain numbers, with a full stop as the decimal mark"
		return r.errorf(w, remedy, "the bounds of %s are not numbers", t.Name)
	}
	if t.Min.Compare(t.Max) > 0 {
		return r.errorf(w, "write the lower bound first", "the range [%s, %s] is empty", t.Min, t.Max)
	}
	return nil
}

// brackets reads "[a, b] range".
func (r *reading) brackets(w words) (low, high words, err error) {
	bracketed := w.skip("the").skip("range")
	end := bracketed.closing()
	if end < 0 || !bracketed[0].is("[") {
		return nil, nil, r.expected(w, `"[a, b] range"`)
	}
	inner, rest := bracketed[1:end], bracketed[end+1:]
	bounds := inner.split(",")
	if len(bounds) != 2 || tail(inner) > 0 {
		return nil, nil, r.expected(w, `"[a, b] range"`)
	}
	rest = rest.skip("range")
	if len(rest) > 0 {
		return nil, nil, r.expected(rest, `nothing after "[a, b] range"`)
	}
	return bounds[0], bounds[1], nil
}

// compositeTypes reads the composite types, each after those that it holds.
func (p *parser) compositeTypes(readings []*reading) {
	byName := map[string]*reading{}
	for _, r := range slices.Backward(readings) {
		name, _, _ := r.all.skip("the").cut("type")
		byName[name.String()] = r
	}
	c := composer{
		byName: byName, started: map[*reading]bool{}, open: map[string]bool{},
		fields: map[*expr.Type]int{}, depth: map[*expr.Type]int{},
	}
	for _, r := range readings {
		c.read(r)
	}
}

type composer struct {
	byName  map[string]*reading
	started map[*reading]bool
	open    map[string]bool
	// fields counts a composite's simple fields at every depth.
	fields, depth map[*expr.Type]int
}

func (c *composer) read(r *reading) {
	if r != nil && !c.started[r] {
		c.started[r] = true
		r.finish(c.composite(r))
	}
}

func (c *composer) composite(r *reading) error {
	t, rest, err := r.newType()
	if err != nil {
		return err
	}
	t.Kind = expr.Composite
	c.open[t.Name] = true
	defer delete(c.open, t.Name)
	if elements, ok := rest.skip("an").cutPrefix("array of"); ok {
		return c.array(r, t, elements)
	}
	list, ok := rest.cutPrefix("composed of")
	items := names(list)
	if !ok || len(items) == 0 {
		return r.expected(rest, `"composed of:" and a list of "P of type T"`)
	}
	if len(items) > maxFields {
		return r.errorf(rest, "split the type", "the type %s has more than %d fields", t.Name, maxFields)
	}
	var f faults
	for _, item := range items {
		f.add(c.field(r, t, item))
	}
	if c.fields[t] > maxFields || c.depth[t] > maxNesting {
		remedy := "split the type"
		return r.errorf(rest, remedy, "the type %s has more than %d fields or %d levels", t.Name, maxFields, maxNesting)
	}
	err = f.err()
	if err == nil {
		r.addType(t)
	}
	return err
}

// array reads "N T", or "N elements of type T".
func (c *composer) array(r *reading, t *expr.Type, w words) error {
	if len(w) < 2 || w[0].kind != number {
		return r.expected(w, `"an array of N T", where N is a number`)
	}
	element, err := c.part(r, w[1:].skip("elements of type", "of type"))
	if err != nil {
		return err
	}
	length, _ := expr.ParseNumber(w[0].text)
	size := length.Float64() * float64(sizeOf(element))
	switch {
	case !length.IsInteger() || size < 1:
		return r.errorf(w, "write a whole number above 0", "%s is not the length of an array", length)
	case size > maxFields || c.depth[element] >= maxNesting:
		remedy := "split the type"
		return r.errorf(w, remedy, "the type %s has more than %d elements or %d levels", t.Name, maxFields, maxNesting)
	}
	t.Kind = expr.Array
	for i := range int(length.Float64()) {
		t.Fields = append(t.Fields, expr.Field{Name: elementName(i), Type: element})
	}
	c.fields[t], c.depth[t] = int(size), c.depth[element]+1
	r.addType(t)
	return nil
}

// part gives the type of a field or of an element, which it reads first if need be.
func (c *composer) part(r *reading, typeName words) (*expr.Type, error) {
	if c.open[typeName.String()] {
		return nil, r.errorf(typeName, "remove the field", "the type %s contains itself", typeName)
	}
	c.read(c.byName[typeName.String()])
	return r.typeNamed(typeName)
}

func (c *composer) field(r *reading, t *expr.Type, item words) error {
	name, typeName, ok := item.cut("of type")
	if !ok || !name.isName() {
		return r.expected(item, `"P of type T"`)
	}
	fieldType, err := c.part(r, typeName)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(t.Fields, func(f expr.Field) bool { return f.Name == name.String() }) {
		return r.errorf(name, "rename or remove one", "the field %s is listed twice", name)
	}
	t.Fields = append(t.Fields, expr.Field{Name: name.String(), Type: fieldType})
	c.fields[t] += max(1, c.fields[fieldType])
	c.depth[t] = max(c.depth[t], c.depth[fieldType]+1)
	return nil
}

func (r *reading) typeNamed(name words) (*expr.Type, error) {
	if t := r.types[name.String()]; t != nil {
		return t, nil
	}
	if r.broken[name.String()] {
		return nil, errReported
	}
	remedy := diag.Suggest(name.String(), maps.Keys(r.types), `define it with "The T type shall be …"`)
	return nil, r.errorf(name, remedy, "the type %q is not defined", name)
}
