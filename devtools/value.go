package devtools

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"mcp-server-webdriver/webdriver/bidi"
)

// consoleText writes out a console call. Firefox's own text says only "Object(1)" of an object.
func consoleText(entry *bidi.LogEntry) string {
	isExpandable := func(v bidi.RemoteValue) bool {
		return slices.Contains([]string{"object", "array", "map", "set", "node", "nodelist", "htmlcollection"}, v.Type)
	}
	if !slices.ContainsFunc(entry.Args, isExpandable) {
		return entry.Text
	}
	// Only Firefox's text has the message of an Error. It is what lies between the other arguments.
	rest := entry.Text
	parts := make([]string, len(entry.Args))
	for i, arg := range entry.Args {
		if arg.Type == "error" {
			parts[i] = rest
			if i+1 < len(entry.Args) {
				parts[i], _, _ = strings.Cut(rest, " "+firefoxText(entry.Args[i+1]))
			}
			rest = strings.TrimPrefix(rest[len(parts[i]):], " ")
			continue
		}
		own := firefoxText(arg)
		_, rest, _ = strings.Cut(strings.TrimPrefix(rest, own), " ")
		if parts[i] = own; arg.Type != "string" {
			var value any
			_ = json.Unmarshal(arg.Value, &value) // some types have no value
			var w valueWriter
			w.write(arg.Type, value)
			parts[i] = w.String()
		}
	}
	return strings.Join(parts, " ")
}

// firefoxText is how Firefox's text for an argument begins.
func firefoxText(v bidi.RemoteValue) string {
	switch v.Type {
	case "string":
		return v.Text()
	case "number", "boolean", "bigint":
		return strings.Trim(string(v.Value), `"`)
	case "object", "array", "map", "set":
		return strings.ToUpper(v.Type[:1]) + v.Type[1:] + "("
	}
	return v.Type
}

// valueWriter writes serialised values much as JSON would, so that a masker knows their keys.
type valueWriter struct{ strings.Builder }

func (w *valueWriter) write(kind string, value any) {
	items, isList := value.([]any)
	fields, _ := value.(map[string]any)
	switch {
	case kind == "string":
		w.WriteString(strconv.Quote(fmt.Sprint(value)))
	case kind == "object" && isList:
		w.writeList("{", items, "}")
	case kind == "map" && isList:
		w.writeList("Map{", items, "}")
	case kind == "set" && isList:
		w.writeList("Set[", items, "]")
	case isList:
		w.writeList("[", items, "]")
	case kind == "regexp":
		flags, _ := fields["flags"].(string)
		fmt.Fprintf(w, "/%v/%s", fields["pattern"], flags)
	case kind == "node":
		w.writeNode(fields)
	case kind == "null" || kind == "undefined":
		w.WriteString(kind)
	case value == nil || fields != nil: // also an object met for the second time
		w.WriteString("[" + kind + "]")
	case kind == "number" || kind == "boolean":
		text, _ := json.Marshal(value)
		w.WriteString(strings.Trim(string(text), `"`))
	default:
		fmt.Fprint(w, value)
	}
}

func (w *valueWriter) writeList(opening string, items []any, closing string) {
	w.WriteString(opening)
	for i, item := range items {
		if i > 0 {
			w.WriteString(", ")
		}
		w.writeItem(item)
	}
	w.WriteString(closing)
}

func (w *valueWriter) writeItem(item any) {
	switch item := item.(type) {
	case string:
		w.write("string", item)
	case map[string]any:
		kind, _ := item["type"].(string)
		w.write(kind, item["value"])
	case []any: // a key and its value
		for i, half := range item {
			if i > 0 {
				w.WriteString(": ")
			}
			w.writeItem(half)
		}
	}
}

func (w *valueWriter) writeNode(node map[string]any) {
	name, isElement := node["localName"].(string)
	if !isElement {
		w.WriteString("[node]")
		return
	}
	attributes, _ := node["attributes"].(map[string]any)
	w.WriteString("<" + name)
	for _, attribute := range slices.Sorted(maps.Keys(attributes)) {
		fmt.Fprintf(w, " %s=%q", attribute, attributes[attribute])
	}
	w.WriteString(">")
}
