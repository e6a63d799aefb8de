package setup

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// jsonSyntax is JSON with comments and trailing commas.
type jsonSyntax struct{}

// parseJSON returns text's tree, and text itself with an empty object added
// if it held nothing but comments.
func parseJSON(text string) (hujson.Value, string, error) {
	// hujson wants a line break after a final comment.
	root, err := hujson.Parse([]byte(text + "\n"))
	if err != nil && hujson.Extra(text+"\n").IsValid() {
		return parseJSON(endLine(text) + "{}" + lineBreak(text))
	}
	return root, text, err
}

func (jsonSyntax) decode(text string) (object, error) {
	root, _, err := parseJSON(text)
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if root.Value.Kind() != '{' {
		return nil, errors.New("it does not hold a JSON object")
	}
	root.Standardize()
	var data object
	return data, json.Unmarshal(root.Pack(), &data)
}

func (jsonSyntax) set(text string, path []string, value any) (string, error) {
	root, text, err := parseJSON(text)
	if err != nil {
		return "", err
	}
	parent, key := &root, path[len(path)-1]
	for _, name := range path[:len(path)-1] {
		parent = member(parent, name)
	}
	if old := member(parent, key); old != nil {
		return replaceJSON(text, *old, value), nil
	}
	step := "  "
	if top := root.Value.(*hujson.Object).Members; len(top) > 0 {
		step = cmp.Or(indentAt(text, top[0].Name.StartOffset), step)
	}
	return appendMember(text, parent, literal(key)+": "+literal(value), step), nil
}

// member returns the last member with a name, which is the one that counts.
func member(parent *hujson.Value, name string) *hujson.Value {
	for _, m := range slices.Backward(parent.Value.(*hujson.Object).Members) {
		if m.Name.Value.(hujson.Literal).String() == name {
			return &m.Value
		}
	}
	return nil
}

// replaceJSON replaces a list item by item where it can, for the sake of the
// comments between the items.
func replaceJSON(text string, old hujson.Value, value any) string {
	array, wasList := old.Value.(*hujson.Array)
	list, isList := value.([]any)
	if !wasList || !isList || len(array.Elements) != len(list) {
		return text[:old.StartOffset] + literal(value) + text[old.EndOffset:]
	}
	for i, element := range slices.Backward(array.Elements) {
		text = replaceJSON(text, element, list[i])
	}
	return text
}

// appendMember adds a member to parent in the layout of its neighbours. step
// is one level of indentation.
func appendMember(text string, parent *hujson.Value, added, step string) string {
	// Comments after the last member stay with it, so the new one goes after them.
	at := len(strings.TrimRight(text[:parent.EndOffset-1], " \t\r\n"))
	oneLine := !strings.Contains(text[parent.StartOffset:parent.EndOffset], "\n")

	members := parent.Value.(*hujson.Object).Members
	if len(members) == 0 {
		newLine := lineBreak(text) + indentAt(text, parent.StartOffset)
		if oneLine {
			added += newLine
		}
		return text[:at] + newLine + step + added + text[at:]
	}

	last := members[len(members)-1]
	gap := lineBreak(text) + indentAt(text, last.Name.StartOffset)
	if oneLine {
		gap = " "
	}
	if hasTrailingComma := last.Value.AfterExtra != nil; hasTrailingComma {
		return text[:at] + gap + added + "," + text[at:]
	}
	end := last.Value.EndOffset
	return text[:end] + "," + text[end:at] + gap + added + text[at:]
}
