package qualify

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// checkJSON is "json FILE PATH TEST [VALUE...]".
func checkJSON(ts *testscript.TestScript, args []string) {
	file, path, test, wanted := args[0], args[1], args[2], args[3:]
	decoder := json.NewDecoder(strings.NewReader(ts.ReadFile(file)))
	decoder.UseNumber()
	var root node
	if err := decoder.Decode(&root); err != nil {
		ts.Fatalf("%s is not JSON: %s", file, err)
	}
	values, err := valuesFor(root, path, test)
	ts.Check(err)
	ts.Logf("[found] %s", inBrief(values))
	if test == "into" && len(wanted) == 1 && len(values) == 1 {
		ts.Setenv(wanted[0], values[0])
		return
	}
	passes, err := holds(values, test, wanted)
	ts.Check(err)
	if !passes {
		ts.Fatalf("found %s", inBrief(values))
	}
}

// valuesFor follows a path. For the test "absent" alone, its last key need not be there.
func valuesFor(root node, path, test string) ([]string, error) {
	values, err := follow(root, path)
	if test != "absent" || !errors.Is(err, errNoKey) {
		return texts(values), err
	}
	parent := path[:max(strings.LastIndex(path, "."), 0)]
	_, err = follow(root, parent)
	return nil, err
}

// holds applies a test to the values that were found.
func holds(values []string, test string, wanted []string) (bool, error) {
	found := func(value string) bool { return slices.Contains(values, value) }
	each := func(fits func(string) bool) bool {
		return len(values) > 0 && !slices.ContainsFunc(values, func(value string) bool { return !fits(value) })
	}
	switch {
	case test == "absent" && len(wanted) == 0:
		return len(values) == 0 || each(func(value string) bool { return value == "" || value == "{}" }), nil
	case len(wanted) == 0:
	case test == "is":
		return slices.Equal(values, wanted), nil
	case test == "has":
		return !slices.ContainsFunc(wanted, func(value string) bool { return !found(value) }), nil
	case test == "lacks":
		return !slices.ContainsFunc(wanted, found), nil
	case len(wanted) > 1:
	case test == "all":
		return each(func(value string) bool { return slices.Contains(strings.Split(wanted[0], ","), value) }), nil
	case test == "count":
		return strconv.Itoa(len(values)) == wanted[0], nil
	case test == "into":
		return false, nil
	case test == "matches":
		pattern, err := regexp.Compile(wanted[0])
		return err == nil && slices.ContainsFunc(values, pattern.MatchString), err
	case test == "above" || test == "below":
		bound, err := strconv.ParseFloat(wanted[0], 64)
		return each(func(value string) bool {
			number, err := strconv.ParseFloat(value, 64)
			return err == nil && (test == "above" && number > bound || test == "below" && number < bound)
		}), err
	}
	return false, fmt.Errorf("there is no test %q of %d values", test, len(wanted))
}

// inBrief words values for a log.
func inBrief(values []string) string {
	const shown, width = 12, 120
	if len(values) == 0 {
		return "nothing"
	}
	var words []string
	for _, value := range values[:min(len(values), shown)] {
		words = append(words, shortened(strings.ReplaceAll(value, "\n", " "), width))
	}
	if len(values) > shown {
		words = append(words, fmt.Sprintf("and %d more", len(values)-shown))
	}
	return strings.Join(words, ", ")
}
