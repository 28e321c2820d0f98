package proposal

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/dossier/dossier/ingest/internal/document"
	"github.com/dossier/dossier/ingest/internal/formats"
	"github.com/dossier/dossier/ingest/internal/formats/doorstop"
	"github.com/dossier/dossier/ingest/internal/formats/fretjson"
	"github.com/dossier/dossier/ingest/internal/formats/needsjson"
	"github.com/dossier/dossier/ingest/internal/formats/openfasttrace"
	"github.com/dossier/dossier/ingest/internal/formats/sdoc"
	"github.com/dossier/dossier/internal/lazy"
	"github.com/dossier/dossier/internal/xmlscan"
	"github.com/dossier/dossier/model/diag"
	"github.com/dossier/dossier/model/project"
	"github.com/dossier/dossier/model/source"
)

// An Entry is a proposed entry of [[documents]].
type Entry struct {
	project.Documents
	Why string
}

// A candidate is a file that may hold requirements.
type candidate struct {
	path     string
	settings project.Documents
	document.Set
	// dedicated is set where the format holds nothing but requirements.
	dedicated bool
	problem   *diag.Problem
}

// candidates lists the files that may hold requirements: the likely ones, and those that are doubtful.
func (s *Survey) candidates() (likely, doubtful []*candidate) {
	for _, name := range s.tree.Paths() {
		format, known := formats.Of(name)
		if !known {
			continue
		}
		if found := s.foreign(name); found.why != "" {
			if found.why == fixture || found.why == vendored && !strings.Contains(found.place, "node_modules") {
				s.leave(found)
			}
			continue
		}
		c := s.candidate(name, format)
		switch {
		case c == nil:
		case s.doubtfulDocument(name).why == "":
			likely = append(likely, c)
		default:
			doubtful = append(doubtful, c)
		}
	}
	return likely, doubtful
}

// candidate is nil for a file that only has the extension of a format.
func (s *Survey) candidate(name string, format formats.Format) *candidate {
	c, inDoorstop := &candidate{path: name}, s.beside(name, doorstop.SettingsFile)
	fits := true
	switch format.Name {
	case "Doorstop":
		fits, c.dedicated = inDoorstop, true
	case "XML":
		data, _ := s.tree.Read(name)
		root := xmlscan.Root(data)
		fits, c.dedicated = root == "requirements" || root == "REQ-IF", true
	case "FRET":
		data, _ := s.tree.Read(name)
		fits, c.dedicated = fretjson.Is(data) || needsjson.Is(data), true
	case "ReqIF", "ReqIF archive", "StrictDoc", "TRLC":
		c.dedicated = true
	case "Markdown":
		data, _ := s.tree.Read(name)
		c.dedicated = inDoorstop || openfasttrace.Is(data) || sdoc.IsMarkdown(data)
	default:
		c.dedicated = inDoorstop
	}
	if !fits {
		return nil
	}
	return c
}

// read reads all candidates together, so that their relations resolve, and
// reports whether any got settings with which to try again.
func read(tree source.Tree, list []*candidate) (again bool) {
	entries := make([]formats.Entry, len(list))
	for i, c := range list {
		entries[i] = formats.Entry{Settings: c.settings, Paths: []string{c.path}}
	}
	sets, err := formats.ReadAll(tree, entries)
	var problems diag.List
	problems.Take(diag.Position{}, err)
	first := map[string]*diag.Problem{}
	for i := range slices.Backward(problems) {
		first[problems[i].File] = &problems[i]
	}
	ids := map[string]bool{}
	for _, set := range sets {
		for _, item := range set.Items {
			ids[item.ID] = true
		}
	}
	for i, c := range list {
		c.Set, c.problem = sets[i], first[c.path]
		switch {
		case c.problem != nil && c.settings.Encoding == "" && strings.Contains(c.problem.Remedy, "windows-1252"):
			c.settings.Encoding, again = "windows-1252", true
		case c.settings.Columns == nil && (c.Proposed["text"] != "" || c.namesRequirements(c.Proposed["parents"], ids)):
			if c.Proposed["id"] == "" && !c.namesRequirements(c.Proposed["parents"], ids) {
				delete(c.Proposed, "parents")
			}
			c.settings.Columns, again = c.Proposed, true
		}
	}
	return again
}

// namesRequirements reports whether a column holds the ID of a requirement.
func (c *candidate) namesRequirements(column string, ids map[string]bool) bool {
	return column != "" && slices.ContainsFunc(c.Items, func(item document.Item) bool {
		return slices.ContainsFunc(item.Attributes, func(a document.Attribute) bool {
			id, _ := document.CutID(a.Value)
			return a.Key == column && ids[id] && id != item.ID
		})
	})
}

var linkColumn = lazy.Regexp(`link|trace|parent`)

// unreadLinks names a column that seems to hold links, in a table without parents.
func (c *candidate) unreadLinks() string {
	if c.Columns == nil || c.Columns["parents"] != "" {
		return ""
	}
	for _, item := range c.Items {
		for _, a := range item.Attributes {
			if a.Key != document.ParentsKey && linkColumn.MatchString(strings.ToLower(a.Key)) {
				return a.Key
			}
		}
	}
	return ""
}

func (c *candidate) demands() bool {
	return slices.ContainsFunc(c.Items, func(item document.Item) bool {
		return c.dedicated || document.IndexShall(item.Text) >= 0 ||
			slices.ContainsFunc(item.Attributes, func(a document.Attribute) bool { return a.Key == document.ParentsKey })
	})
}

// mayDemand tells a document that could not be read from a table of data, of
// which a project may have hundreds.
func mayDemand(tree source.Tree, name string) bool {
	if format, _ := formats.Of(name); format.Name != "CSV" && format.Name != "Markdown" {
		return true
	}
	data, err := tree.Read(name)
	text, _ := source.Text(name, data)
	return err != nil || document.IndexShall(text) >= 0 || strings.Contains(text, "\x00")
}

func (c *candidate) mostly(word string) bool {
	n := 0
	for _, item := range c.Items {
		if strings.Contains(item.Text, word) {
			n++
		}
	}
	return 2*n >= len(c.Items)
}

// documents proposes the entries of [[documents]], from the top level down.
func (s *Survey) documents() []Entry {
	likely, doubtful := s.candidates()
	taken := s.take(likely)
	if len(taken) == 0 && len(s.refused) == 0 {
		taken, doubtful = s.take(doubtful), nil
	}
	wanted := s.linkedAmongTests(taken, doubtful)
	for _, c := range wanted {
		s.remarkf("Took %s, though it lies among the tests: the project links to its requirements.", c.path)
	}
	taken = append(taken, wanted...)
	slices.SortFunc(taken, func(a, b *candidate) int { return strings.Compare(a.path, b.path) })
	doubtful = slices.DeleteFunc(doubtful, func(c *candidate) bool { return slices.Contains(wanted, c) })
	for _, c := range doubtful {
		if c.dedicated || mayDemand(s.tree, c.path) {
			s.leave(s.doubtfulDocument(c.path))
		}
	}
	taken = s.withoutGuides(taken)
	for _, c := range taken {
		for _, item := range c.Items {
			s.known[item.ID] = true
		}
		if column := c.unreadLinks(); column != "" {
			s.remarkf(`No column of %s gives parents. If %q does, reduce it to their IDs and name it in `+
				`columns = { parents = … }.`, c.path, column)
		}
		for _, role := range s.unused[c.path] {
			if c.settings.Columns == nil {
				c.settings.Columns = map[string]string{}
			}
			c.settings.Columns[role] = ""
			s.remarkf("In %s, %q has values that dossier does not know, so it is kept as your own attribute.", c.path, role)
		}
	}
	s.remarkOnUnreadable()
	return s.group(families(taken, s.parents), included(taken))
}

// take reads candidates, returns those that hold requirements, and says why it leaves out a likely one.
func (s *Survey) take(list []*candidate) (taken []*candidate) {
	for again := true; again; {
		again = read(s.tree, list)
	}
	var withoutIDs, withoutShall []string
	owners := map[[2]string]string{}
	isNew := func(item document.Item) bool { return owners[[2]string{item.ID, item.Text}] == "" }
	isStrayShall := func(n project.Notice) bool { return n.Rule == document.StrayShall }
	// Where no file says "shall", the team writes in other words.
	lenient := !slices.ContainsFunc(list, (*candidate).demands) && len(s.refused) == 0
	for _, c := range list {
		isProse := strings.ToLower(path.Ext(c.path)) == ".md"
		named := s.peer.isDocument != nil && s.peer.isDocument(c.path)
		switch {
		case len(c.Items) > 0 && !slices.ContainsFunc(c.Items, isNew):
			original := owners[[2]string{c.Items[0].ID, c.Items[0].Text}]
			s.remarkf("Left out %s: it repeats the requirements of %s.", c.path, original)
		case c.demands() || len(c.Items) > 0 && (named || lenient && (!isProse || c.mostly(" must "))):
			taken = append(taken, c)
			for _, item := range c.Items {
				owners[[2]string{item.ID, item.Text}] = c.path
			}
		case c.problem != nil && (c.dedicated || mayDemand(s.tree, c.path)):
			s.remarkf("Left out %s.", c.problem.Error())
		case c.dedicated:
		case slices.ContainsFunc(c.Notices, isStrayShall):
			withoutIDs = append(withoutIDs, c.path)
		case len(c.Items) > 0 && !isProse:
			withoutShall = append(withoutShall, c.path)
		}
	}
	if withoutIDs != nil {
		s.remarkf(`Left out %s: it says "shall", but no requirement with an ID was found in it.`, some(withoutIDs))
	}
	if withoutShall != nil {
		s.remarkf(`Left out %s: it has IDs and texts, but none says "shall".`, some(withoutShall))
	}
	return taken
}

var guideName = lazy.Regexp(
	`(?i)(^|[/_ -])(readme|change(log|s)|contributing|guide|tutorial|manual|how-?to|faq|template)([/_ .-]|$)`)

// withoutGuides leaves out the manuals that show requirements as examples, if the project has other documents.
func (s *Survey) withoutGuides(taken []*candidate) []*candidate {
	isGuide := func(c *candidate) bool {
		return s.peer.isDocument == nil && path.Ext(c.path) == ".md" && guideName.MatchString(c.path)
	}
	// linked holds the IDs that the other documents have, and those that they name.
	linked := map[string]bool{}
	for _, c := range taken {
		for i := 0; i < len(c.Items) && !isGuide(c); i++ {
			linked[c.Items[i].ID] = true
			maps.Copy(linked, setOf(s.parents(&c.Items[i])))
		}
	}
	isLinked := func(item document.Item) bool {
		return linked[item.ID] || slices.ContainsFunc(s.parents(&item), func(id string) bool { return linked[id] })
	}
	return slices.DeleteFunc(taken, func(c *candidate) bool {
		unlinked := len(linked) > 0 && isGuide(c) && !slices.ContainsFunc(c.Items, isLinked)
		if unlinked {
			s.leave(aside{guide, c.path})
		}
		return unlinked
	})
}

// included gives for each file those that it draws in and that hold no requirement, so are in no entry yet.
func included(taken []*candidate) map[string][]string {
	own, drawn := map[string]bool{}, map[string][]string{}
	for _, c := range taken {
		own[c.path] = true
	}
	for _, c := range taken {
		for _, include := range c.Includes {
			if !own[include.Path] {
				drawn[c.path] = append(drawn[c.path], include.Path)
			}
		}
	}
	return drawn
}

// unreadableKinds are the formats that hold requirements and that no reader knows, each with one that it does.
var unreadableKinds = []struct{ extensions, readable string }{
	{".doc .odt .rtf", ".docx"}, {".xls .xlsb .ods", ".xlsx"},
}

// remarkOnUnreadable names such files, unless they have been saved beside themselves in a form that is read.
func (s *Survey) remarkOnUnreadable() {
	for _, kind := range unreadableKinds {
		var names []string
		for _, name := range s.tree.Paths() {
			extension := path.Ext(name)
			if slices.Contains(strings.Fields(kind.extensions), strings.ToLower(extension)) &&
				cmp.Or(s.foreign(name), s.doubtfulDocument(name)).why == "" &&
				!s.has(strings.TrimSuffix(name, extension)+kind.readable) {
				names = append(names, name)
			}
		}
		if names != nil {
			s.remarkf("Left out %s: the format is not read; save what holds requirements as %s.", some(names), kind.readable)
		}
	}
}
