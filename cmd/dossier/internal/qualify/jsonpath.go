package qualify

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A node is a value of JSON as encoding/json decodes it.
type node = any

// errNoKey is in the error of a path that names a key which is not there.
var errNoKey = errors.New("there is no key")

// follow returns the values that a path leads to. A list at its end stands for its items, and null for none.
func follow(root node, path string) ([]node, error) {
	nodes, err := walk([]node{root}, path)
	return itemsOf(nodes), err
}

// itemsOf puts the items of each list in its place, and drops null.
func itemsOf(nodes []node) []node {
	var items []node
	for _, n := range nodes {
		list, isList := n.([]node)
		if isList {
			items = append(items, list...)
		} else if n != nil {
			items = append(items, n)
		}
	}
	return items
}

func walk(nodes []node, path string) (_ []node, err error) {
	for err == nil {
		path = strings.TrimPrefix(path, ".")
		if path == "" {
			return nodes, nil
		}
		end := endOfStep(path)
		if end < 0 {
			return nil, fmt.Errorf("%s lacks its closing bracket", path)
		}
		if path[0] == '[' {
			nodes, err = pick(nodes, path[1:end-1])
		} else {
			nodes, err = members(nodes, path[:end])
		}
		path = path[end:]
	}
	return nil, err
}

// endOfStep gives the length of the key or the bracket that starts a path, or -1. Brackets nest.
func endOfStep(path string) int {
	if path[0] != '[' {
		return strings.IndexAny(path+".", ".[")
	}
	depth := 0
	for i, r := range path {
		switch r {
		case '[':
			depth++
		case ']':
			depth--
		}
		if depth == 0 {
			return i + 1
		}
	}
	return -1
}

// members takes a key from each object that has it. That none has it is an error, so a misspelt key proves nothing.
func members(nodes []node, key string) ([]node, error) {
	var found []node
	for _, n := range nodes {
		object, _ := n.(map[string]node)
		member, has := object[key]
		if has {
			found = append(found, member)
		}
	}
	if len(nodes) == 0 {
		return nil, fmt.Errorf("the path leads to nothing before %q", key)
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("%w %q", errNoKey, key)
	}
	return found, nil
}

// pick takes items of lists: all of them, one by its place, or those that pass a filter.
func pick(nodes []node, selector string) ([]node, error) {
	items := itemsOf(nodes)
	if selector == "" {
		return items, nil
	}
	place, err := strconv.Atoi(selector)
	if err != nil {
		return filter(items, selector)
	}
	if place < 0 || place >= len(items) {
		return nil, fmt.Errorf("there is no item %d among %d", place, len(items))
	}
	return items[place : place+1], nil
}

// filter keeps the items for which KEY=VALUE or KEY~REGEXP holds.
func filter(items []node, selector string) ([]node, error) {
	at := strings.IndexAny(selector, "=~")
	if at < 0 {
		return nil, fmt.Errorf("[%s] is neither a number, KEY=VALUE nor KEY~REGEXP", selector)
	}
	key := selector[:at]
	pattern := selector[at+1:]
	if selector[at] == '=' {
		pattern = `\A` + regexp.QuoteMeta(pattern) + `\z`
	}
	wanted, err := regexp.Compile(pattern)
	if err != nil {
		return nil, err
	}
	var kept []node
	known := len(items) == 0
	for _, item := range items {
		values, err := follow(item, key)
		known = known || err == nil
		if slices.ContainsFunc(texts(values), wanted.MatchString) {
			kept = append(kept, item)
		}
	}
	if !known {
		return nil, fmt.Errorf("no item has the key %q", key)
	}
	return kept, nil
}

// texts gives a string as it is, and any other value as JSON.
func texts(values []node) []string {
	var all []string
	for _, value := range values {
		text, isString := value.(string)
		if !isString {
			encoded, _ := json.Marshal(value)
			text = string(encoded)
		}
		all = append(all, text)
	}
	return all
}
