package expr

import "math"

// roundings is more than the steps at which a conversion in floats is rounded: the number, the
// factor, the product, the offset and the sum.
const roundings = 8

// ConversionError bounds how far right software may be from a number that it converts to the physical unit of
// the type, or from it. That is 0 for a type that is no float.
func (t *Type) ConversionError(number float64) float64 {
	size := math.Abs(number) + math.Abs(t.Unit.AbsoluteZero().Float64())
	switch t.Bits {
	case 32:
		return roundings * size * 0x1p-24
	case 64:
		return roundings * size * 0x1p-53
	}
	return 0
}

// HasConversion reports whether a checked tree has a conversion between physical units.
func (n *Node) HasConversion() bool {
	return n.Contains(func(part *Node) bool { return part.Converts })
}

// ConvertsFloats reports whether a checked tree has both a conversion between physical units and a float.
func (n *Node) ConvertsFloats() bool {
	isFloat := func(part *Node) bool { return part.Type.Bits > 0 }
	return n.HasConversion() && n.Contains(isFloat)
}
