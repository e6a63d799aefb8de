// Package manual writes a program's man page and shell completions from its
// flags, so that they cannot differ from what the program accepts.
package manual

import "github.com/spf13/pflag"

// A Command is the program itself or one of its subcommands.
type Command struct {
	Name    string
	Usage   string // what follows the name, such as "[flags] URL"
	Summary string // one line
	Flags   *pflag.FlagSet
}

// A Variable is an environment variable that the program reads.
type Variable struct {
	Name, Summary string
}

const choicesKey = "manual.choices"

// SetChoices has shells complete a flag's value with choices, not with file names.
func SetChoices(flag *pflag.Flag, choices ...string) {
	if flag.Annotations == nil {
		flag.Annotations = map[string][]string{}
	}
	flag.Annotations[choicesKey] = choices
}

// An option is a flag as a reader sees it.
type option struct {
	*pflag.Flag
	value   string // the name of its value; empty for a switch
	help    string
	choices []string
}

func (c Command) options() []option {
	if c.Flags == nil {
		return nil
	}
	var options []option
	c.Flags.VisitAll(func(flag *pflag.Flag) {
		if flag.Hidden {
			return
		}
		value, help := pflag.UnquoteUsage(flag)
		if flag.NoOptDefVal != "" {
			value = ""
		}
		options = append(options, option{flag, value, help, flag.Annotations[choicesKey]})
	})
	return options
}

// spellings returns the flag's names with their dashes, the short one first.
func (o option) spellings() []string {
	if o.Shorthand == "" {
		return []string{"--" + o.Name}
	}
	return []string{"-" + o.Shorthand, "--" + o.Name}
}
