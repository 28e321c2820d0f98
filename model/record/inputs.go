package record

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dossier/dossier/model/expr"
)

// Shown gives the value with its physical unit: "250 kt".
func (in Input) Shown() string { return expr.WithUnit(in.Value, in.Unit) }

// lastIndex splits the name of an element at its last index.
var lastIndex = regexp.MustCompile(`^(.+)\[([0-9]{1,9})\](.*)$`)

// An elementInput is an input whose name is before[index]after.
type elementInput struct {
	before, after string
	index         int
	value         string
}

// FoldArrays makes inputs fit to be read: the elements of an array become one input,
// "SLOTS[0..2]" with the value "[4, 0, 9]", unless there is a gap between them.
func FoldArrays(inputs []Input) []Input {
	arrays := map[string][]elementInput{}
	arrayOf := make([]string, len(inputs))
	for i, input := range inputs {
		parts := lastIndex.FindStringSubmatch(input.Name)
		if parts == nil {
			continue
		}
		index, _ := strconv.Atoi(parts[2])
		arrayOf[i] = parts[1] + "[]" + parts[3]
		element := elementInput{before: parts[1], after: parts[3], index: index, value: input.Value}
		arrays[arrayOf[i]] = append(arrays[arrayOf[i]], element)
	}
	var folded []Input
	// whole says of each array that has been met whether it was folded.
	whole := map[string]bool{}
	for i, input := range inputs {
		isWhole, met := whole[arrayOf[i]]
		if !met {
			input, whole[arrayOf[i]] = fold(input, arrays[arrayOf[i]])
		}
		if !isWhole {
			folded = append(folded, input)
		}
	}
	return folded
}

// fold joins elements, or else gives back the first input.
func fold(first Input, elements []elementInput) (_ Input, joined bool) {
	if len(elements) < 2 {
		return first, false
	}
	slices.SortFunc(elements, func(a, b elementInput) int { return a.index - b.index })
	low, high := elements[0], elements[len(elements)-1]
	values := make([]string, len(elements))
	for i, element := range elements {
		if element.index != low.index+i {
			return first, false
		}
		values[i] = element.value
	}
	name := fmt.Sprintf("%s[%d..%d]%s", low.before, low.index, high.index, low.after)
	return Input{Name: name, Value: "[" + strings.Join(values, ", ") + "]", Unit: first.Unit}, true
}
