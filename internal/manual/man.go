package manual

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
)

var emptyDefaults = []string{"", "false", "0", "0s", "[]"}

// Man writes the section 1 man page, in roff.
func Man(w io.Writer, version string, root Command, subcommands []Command, environment []Variable) error {
	var page strings.Builder
	// line escapes the texts, and leaves the format's own markup alone.
	line := func(format string, texts ...string) {
		escaped := make([]any, len(texts))
		for i, text := range texts {
			escaped[i] = roff(text)
		}
		fmt.Fprintf(&page, format+"\n", escaped...)
	}
	describeFlags := func(c Command) {
		for _, o := range c.options() {
			line(".TP")
			line(`\fB%s\fR \fI%s\fR`, strings.Join(o.spellings(), ", "), o.value)
			line(`\&%s`, o.help)
			if !slices.Contains(emptyDefaults, o.DefValue) {
				line("(default: %s)", o.DefValue)
			}
		}
	}

	line(`.TH %s 1 "" "%s %s" "User Commands"`, strings.ToUpper(root.Name), root.Name, version)
	line(".nh\n.ad l\n.SH NAME")
	line(`%s \- %s`, root.Name, root.Summary)
	line(".SH SYNOPSIS")
	line(`\fB%s\fR %s`, root.Name, root.Usage)
	for _, c := range subcommands {
		line(".br")
		line(`\fB%s %s\fR %s`, root.Name, c.Name, c.Usage)
	}
	line(".SH OPTIONS")
	describeFlags(root)
	line(".SH COMMANDS")
	for _, c := range subcommands {
		line(".SS %s %s", c.Name, c.Usage)
		line(`\&%s`, c.Summary)
		describeFlags(c)
	}
	line(".SH ENVIRONMENT")
	for _, v := range environment {
		line(".TP\n.B %s", v.Name)
		line(`\&%s`, v.Summary)
	}
	_, err := io.WriteString(w, page.String())
	return err
}

// roff makes text print as it is, on one input line.
func roff(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		switch {
		case r == '\n':
			escaped.WriteByte(' ')
		case r == '-':
			escaped.WriteString(`\-`)
		case r == '\\':
			escaped.WriteString(`\e`)
		case r == '"':
			escaped.WriteString(`\(dq`)
		case r > unicode.MaxASCII:
			fmt.Fprintf(&escaped, `\[u%04X]`, r)
		default:
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}
