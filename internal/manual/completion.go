package manual

import (
	"fmt"
	"io"
	"strings"
)

// Completion writes the completion script for a shell: bash, zsh or fish.
func Completion(w io.Writer, shell string, root Command, subcommands []Command) error {
	var script strings.Builder
	switch shell {
	case "bash":
		bash(&script, root, subcommands)
	case "zsh":
		zsh(&script, root, subcommands)
	case "fish":
		fish(&script, root, subcommands)
	default:
		return fmt.Errorf("no completions for %q; choose bash, zsh or fish", shell)
	}
	_, err := io.WriteString(w, script.String())
	return err
}

func bash(w *strings.Builder, root Command, subcommands []Command) {
	// branch offers a flag's values after that flag, and otherwise the flags.
	branch := func(pattern string, c Command) {
		fmt.Fprintf(w, "\t%s)\n\t\tcase $previous in\n", pattern)
		var flags []string
		for _, o := range c.options() {
			flags = append(flags, o.spellings()...)
			if o.value != "" {
				fmt.Fprintf(w, "\t\t%s) words=%s ;;\n", strings.Join(o.spellings(), "|"), quote(strings.Join(o.choices, " ")))
			}
		}
		fmt.Fprintf(w, "\t\t*) words=%s ;;\n\t\tesac ;;\n", quote(strings.Join(flags, " ")))
	}
	fmt.Fprintf(w, `_%s() {
	local words current=$2 previous=$3
	# Bash splits --flag=value into three words.
	[[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD-2]}
	case ${COMP_WORDS[1]} in
`, root.Name)
	for _, c := range subcommands {
		branch(c.Name, c)
	}
	branch("*", root)
	fmt.Fprintf(w, `	esac
	((COMP_CWORD == 1)) && words+=%s
	COMPREPLY=($(compgen -W "$words" -- "$current"))
}
complete -o default -F _%[2]s %[2]s
`, quote(" "+names(subcommands)), root.Name)
}

func zsh(w *strings.Builder, root Command, subcommands []Command) {
	escape := strings.NewReplacer(`\`, `\\`, `[`, `\[`, `]`, `\]`, `:`, `\:`).Replace
	arguments := func(c Command) {
		w.WriteString("\t_arguments -S")
		for _, o := range c.options() {
			for _, flag := range o.spellings() {
				value, action := "", "_files"
				if o.choices != nil {
					action = "(" + strings.Join(o.choices, " ") + ")"
				}
				if o.value != "" {
					value = ":" + escape(o.value) + ":" + action
					if strings.HasPrefix(flag, "--") {
						flag += "="
					}
				}
				fmt.Fprintf(w, " \\\n\t\t%s", quote("*"+flag+"["+escape(o.help)+"]"+value))
			}
		}
	}
	fmt.Fprintf(w, "#compdef %s\n\nlocal -a subcommands=(\n", root.Name)
	for _, c := range subcommands {
		fmt.Fprintf(w, "\t%s\n", quote(c.Name+":"+c.Summary))
	}
	w.WriteString(")\ncase $((CURRENT > 2)):$words[2] in\n")
	for _, c := range subcommands {
		fmt.Fprintf(w, "1:%s)\n\tshift words\n\t((CURRENT--))\n", c.Name)
		arguments(c)
		w.WriteString(" \\\n\t\t'*:argument:_files' ;;\n")
	}
	w.WriteString("*)\n\t((CURRENT == 2)) && [[ $PREFIX != -* ]] && _describe command subcommands && return\n")
	arguments(root)
	w.WriteString(" ;;\nesac\n")
}

func fish(w *strings.Builder, root Command, subcommands []Command) {
	// Unlike other shells, fish reads backslashes between single quotes.
	quote := func(text string) string { return quote(strings.ReplaceAll(text, `\`, `\\`)) }
	flags := func(condition string, c Command) {
		for _, o := range c.options() {
			fmt.Fprintf(w, "complete -c %s -n %s -l %s -d %s", root.Name, quote(condition), o.Name, quote(o.help))
			if o.Shorthand != "" {
				w.WriteString(" -s " + o.Shorthand)
			}
			if o.choices != nil {
				w.WriteString(" -x -a " + quote(strings.Join(o.choices, " ")))
			} else if o.value != "" {
				w.WriteString(" -r -F")
			}
			w.WriteString("\n")
		}
	}
	fmt.Fprintf(w, "complete -c %s -f\n", root.Name)
	flags("not __fish_seen_subcommand_from "+names(subcommands), root)
	for _, c := range subcommands {
		fmt.Fprintf(w, "complete -c %s -n __fish_use_subcommand -a %s -d %s\n", root.Name, c.Name, quote(c.Summary))
		flags("__fish_seen_subcommand_from "+c.Name, c)
	}
}

func names(commands []Command) string {
	list := make([]string, len(commands))
	for i, c := range commands {
		list[i] = c.Name
	}
	return strings.Join(list, " ")
}

// quote makes text one literal shell word.
func quote(text string) string {
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
