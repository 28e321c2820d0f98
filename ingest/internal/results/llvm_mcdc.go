package results

// @relation(TOR-COV-7, scope=file)

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"github.com/dossier/dossier/model/project"
)

// llvm-cov gives a decision in a macro the place of the macro's text, and does not
// say in which file that is. Like its branches, it belongs where the macro is used.

// An llvmDecision is a record of MC/DC.
type llvmDecision struct {
	region region
	// conditions says of each whether it is covered.
	conditions []bool
}

// A region is line, column, end line and end column.
type region [4]scalar

func (r region) contains(fields []scalar) bool {
	return slices.Compare(r[:2], fields[:2]) <= 0 && slices.Compare(fields[2:4], r[2:]) <= 0
}

// UnmarshalJSON reads the region and the list. What lies between differs by version.
func (d *llvmDecision) UnmarshalJSON(text []byte) error {
	var fields []json.RawMessage
	if json.Unmarshal(text, &fields) != nil {
		return errRegion
	}
	list := slices.IndexFunc(fields, func(field json.RawMessage) bool { return field[0] == '[' })
	if list < len(d.region) || json.Unmarshal(fields[list], &d.conditions) != nil {
		return errRegion
	}
	for i := range d.region {
		if err := d.region[i].UnmarshalJSON(fields[i]); err != nil {
			return err
		}
	}
	if !validRegion(d.region[:], len(d.region)) {
		return errRegion
	}
	return nil
}

// An llvmFunction numbers its own text, and that of each macro that it expands, as files.
type llvmFunction struct {
	Name      string         `json:"name"`
	Files     []string       `json:"filenames"`
	Regions   [][]scalar     `json:"regions"`
	Branches  [][]scalar     `json:"branches"`
	Decisions []llvmDecision `json:"mcdc_records"`
}

// The fields of a region and of a branch that follow their places.
const (
	regionCount                           = 4
	regionFile, regionExpands, regionKind = 5, 6, 7
	branchFile                            = 6
	// expansionKind is the kind of a region that is the use of a macro.
	expansionKind = 1
)

func (f llvmFunction) valid() bool {
	malformed := func(length int) func([]scalar) bool {
		return func(fields []scalar) bool { return !validRegion(fields, length) }
	}
	return !slices.ContainsFunc(f.Regions, malformed(regionKind+1)) &&
		!slices.ContainsFunc(f.Branches, malformed(branchFile+1))
}

// file names the file that holds the function, or is empty.
func (f llvmFunction) file() string {
	if len(f.Regions) == 0 {
		return ""
	}
	return nameOf(f.Files, f.Regions[0][regionFile])
}

func nameOf(files []string, number scalar) string {
	if number >= 0 && number < scalar(len(files)) {
		return files[int(number)]
	}
	return ""
}

// A site is where a decision is counted.
type site struct {
	file         string
	line, column scalar
}

func (e llvmExport) addDecisions(files map[string]*measured) {
	seen := map[site]int{}
	add := func(at site, d llvmDecision) {
		if files[at.file] == nil {
			return
		}
		for i, covered := range d.conditions {
			label := fmt.Sprintf("condition %d of the decision at column %d", i+1, int(at.column))
			o := outcome{measure: project.MCDCCoverage, decision: seen[at], index: i, label: label}
			files[at.file].lines.at(int(at.line)).record(o, covered)
		}
		seen[at]++
	}
	if !slices.ContainsFunc(e.Functions, func(f llvmFunction) bool { return len(f.Decisions) > 0 }) {
		e.placeByFiles(add)
		return
	}
	for _, f := range e.Functions {
		if len(f.Decisions) > 0 && f.file() != "" {
			f.place(add)
		}
	}
}

// An outline is the branches of a function and the macros that it uses, by the
// number of the text that holds them and then by place.
type outline struct {
	items map[scalar][]outlineItem
	// uses gives the region that expands each text.
	uses map[scalar][]scalar
}

// An outlineItem is a branch, or the use of a macro with the branches in it.
type outlineItem struct {
	place    []scalar
	branches int
}

func (f llvmFunction) outline() outline {
	o := outline{map[scalar][]outlineItem{}, map[scalar][]scalar{}}
	for _, r := range f.Regions {
		if r[regionKind] == expansionKind {
			o.uses[r[regionExpands]] = r
		}
	}
	within := map[scalar]int{}
	for _, b := range f.Branches {
		text := b[branchFile]
		o.items[text] = append(o.items[text], outlineItem{b, 1})
		for depth := 0; o.uses[text] != nil && depth < maxNesting; depth++ {
			within[text]++
			text = o.uses[text][regionFile]
		}
	}
	for text, use := range o.uses {
		o.items[use[regionFile]] = append(o.items[use[regionFile]], outlineItem{use, within[text]})
	}
	for _, items := range o.items {
		slices.SortFunc(items, func(a, b outlineItem) int { return slices.Compare(a.place[:2], b.place[:2]) })
	}
	return o
}

// branchesIn counts the branches in a region of one text.
func (o outline) branchesIn(text scalar, r region) (n int) {
	items := o.items[text]
	i, _ := slices.BinarySearchFunc(items, r, func(it outlineItem, r region) int {
		return slices.Compare(it.place[:2], r[:2])
	})
	for ; i < len(items) && slices.Compare(items[i].place[:2], r[2:]) <= 0; i++ {
		if r.contains(items[i].place) {
			n += items[i].branches
		}
	}
	return n
}

// place puts each decision in the first text that has enough branches in its
// region, and has not had it yet.
//
// @implements TOR-COV-13
func (f llvmFunction) place(add func(site, llvmDecision)) {
	o, own := f.outline(), f.Regions[0][regionFile]
	texts := slices.Sorted(maps.Keys(o.items))
	taken := map[region]int{}
	for _, d := range f.Decisions {
		at := site{f.file(), d.region[0], d.region[1]}
		if o.branchesIn(own, d.region) >= len(d.conditions) {
			add(at, d)
			continue
		}
		rest := texts[taken[d.region]:]
		i := slices.IndexFunc(rest, func(text scalar) bool { return o.branchesIn(text, d.region) >= len(d.conditions) })
		if i >= 0 {
			taken[d.region] += i + 1
			for text, depth := rest[i], 0; o.uses[text] != nil && depth < maxNesting; depth++ {
				at.line, at.column, text = o.uses[text][0], o.uses[text][1], o.uses[text][regionFile]
			}
		} else if !region(f.Regions[0]).contains(d.region[:]) {
			at.line, at.column = f.Regions[0][0], f.Regions[0][1]
		}
		add(at, d)
	}
}

// placeByFiles serves an export without functions. Which record of a macro is that
// of which use is not known then, so each use gets what all of them show.
//
// @implements TOR-COV-13
func (e llvmExport) placeByFiles(add func(site, llvmDecision)) {
	type text struct {
		file   string
		region region
	}
	common, regions := map[text]llvmDecision{}, map[string][]region{}
	for _, f := range e.Files {
		for _, d := range f.Decisions {
			known, is := common[text{f.Name, d.region}]
			if !is {
				regions[f.Name] = append(regions[f.Name], d.region)
			}
			d.conditions = slices.Clone(d.conditions)
			for i := range min(len(d.conditions), len(known.conditions)) {
				d.conditions[i] = d.conditions[i] && known.conditions[i]
			}
			common[text{f.Name, d.region}] = d
		}
		slices.SortFunc(regions[f.Name], func(a, b region) int { return slices.Compare(a[:], b[:]) })
	}
	around := func(file string, place []scalar) (text, bool) {
		all := regions[file]
		next, _ := slices.BinarySearchFunc(all, place, func(r region, place []scalar) int {
			return cmp.Or(slices.Compare(r[:2], place[:2]), -1)
		})
		if next == 0 || len(place) < len(region{}) || !all[next-1].contains(place) {
			return text{}, false
		}
		return text{file, all[next-1]}, true
	}
	used := map[text]bool{}
	for _, f := range e.Files {
		for _, use := range f.Expansions {
			if _, isOperand := around(f.Name, use.Region); isOperand {
				continue
			}
			added := map[text]bool{}
			for _, b := range use.Branches {
				if len(b) <= branchFile {
					continue
				}
				if macro, found := around(nameOf(use.Files, b[branchFile]), b); found && !added[macro] {
					added[macro], used[macro] = true, true
					add(site{f.Name, use.Region[0], use.Region[1]}, common[macro])
				}
			}
		}
	}
	for _, f := range e.Files {
		for _, d := range f.Decisions {
			if !used[text{f.Name, d.region}] {
				add(site{f.Name, d.region[0], d.region[1]}, d)
			}
		}
	}
}
