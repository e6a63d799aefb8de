package toolkit

import (
	"fmt"
	"strings"
)

const referenceIntro = `# Tools

This page is generated from the registry by ` + "`make docs`" + `. [Using the tools](usage.md) has the rules that all of them share: selectors, ` + "`tab`, `max_chars` and `offset`" + `.

A tool marked **W** needs ` + "`WEBDRIVER_READONLY=false`. `--toolset`" + ` chooses core, standard (the default, which includes core) or full.
`

// Reference writes the documentation of every tool, in Markdown.
func (c Catalog) Reference() string {
	var out strings.Builder
	out.WriteString(referenceIntro)
	for _, t := range c {
		mark := ""
		if t.Effect == Writes {
			mark = ", **W**"
		}
		fmt.Fprintf(&out, "\n## %s\n\nSet: %s%s. %s\n", t.Name, t.Set, mark, strings.TrimSpace(escapeTags(t.Description)+" "+t.Details))
		if fields := t.params().fields; len(fields) > 0 {
			out.WriteString("\n| Parameter | Type | |\n|---|---|---|\n")
			for _, field := range fields {
				fmt.Fprintf(&out, "| `%s` | %s | %s |\n", field.name, field.typeName(), escapeTags(strings.Join(field.remarks(), ". ")))
			}
		}
	}
	return out.String()
}

var escapeTags = strings.NewReplacer("<", "&lt;", "|", `\|`).Replace

func (p *param) typeName() string {
	switch {
	case p.kind == "array":
		return "list of " + p.items.typeName()
	case len(p.fields) > 0:
		return "{" + p.fieldNames() + "}"
	}
	return p.kind
}

func (p *param) remarks() []string {
	var remarks []string
	add := func(applies bool, format string, args ...any) {
		if applies {
			remarks = append(remarks, fmt.Sprintf(format, args...))
		}
	}
	add(p.required, "Required")
	add(p.help != "", "%s", p.help)
	add(p.enum != nil, "One of %s", strings.Join(p.enum, ", "))
	add(p.fallback != nil, "Default: `%v`", p.fallback)
	add(p.max != nil, "At most %d%s", p.limit(0), map[string]string{"string": " bytes", "array": " items"}[p.kind])
	return remarks
}
