package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/pflag"

	"mcp-server-webdriver/internal/manual"
	"mcp-server-webdriver/tools"
)

const helpWidth = 100

var environment = []manual.Variable{
	{Name: "WEBDRIVER_READONLY", Summary: "false, 0 or no allows clicking, typing and scripts; anything else is read-only"},
	{Name: "WEBDRIVER_COMMAND_TIMEOUT", Summary: "seconds that one call may take (default 50)"},
	{Name: tokenVariable, Summary: "the bearer token of --listen (default: one that is made and kept; see the token command)"},
	{Name: "FIREFOX_BINARY", Summary: "path of Firefox"},
	{Name: "FIREFOX_PROFILE", Summary: "as -P"},
	{Name: "FIREFOX_PROFILE_DIR", Summary: "as --profile"},
	{Name: "GECKODRIVER_PATH", Summary: "path of geckodriver; without one there or on PATH, Firefox is started directly"},
	{Name: "WEBDRIVER_<FLAG>", Summary: "any other flag of the server, such as WEBDRIVER_ALLOW_HOSTS; the flag wins"},
}

func printHelp(w io.Writer, c command, flags *pflag.FlagSet) {
	isRoot := c.name == tools.Name
	name := c.name
	if !isRoot {
		name = tools.Name + " " + name
	}
	const switchValues = "[=true|false]"
	usages := strings.ReplaceAll(flags.FlagUsagesWrapped(helpWidth), switchValues, strings.Repeat(" ", len(switchValues)))
	fmt.Fprintf(w, "%s.\n\nUsage: %s %s\n\nFlags:\n%s", c.summary, name, c.usage, usages)
	if !isRoot {
		return
	}
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\nCommands:")
	for _, sub := range subcommands() {
		fmt.Fprintf(table, "  %s\t%s\n", sub.name, sub.summary)
	}
	fmt.Fprintln(table, "\nEnvironment:")
	for _, variable := range environment {
		fmt.Fprintf(table, "  %s\t%s\n", variable.Name, variable.Summary)
	}
	table.Flush()
}

type manualCommand struct{}

func (manualCommand) Flags(*pflag.FlagSet) {}

func (manualCommand) Run(_ context.Context, args []string, _ io.Reader, stdout io.Writer) error {
	if len(args) != 1 || !slices.Contains([]string{"man", "bash", "zsh", "fish", "tools"}, args[0]) {
		return usageError{errors.New("manual takes one of man, bash, zsh, fish and tools")}
	}
	describe := func(c command) manual.Command {
		return manual.Command{Name: c.name, Usage: c.usage, Summary: c.summary, Flags: c.flagSet()}
	}
	var subs []manual.Command
	for _, sub := range subcommands() {
		subs = append(subs, describe(sub))
	}
	switch args[0] {
	case "tools":
		_, err := io.WriteString(stdout, tools.Reference())
		return err
	case "man":
		return manual.Man(stdout, version, describe(rootCommand()), subs, environment)
	}
	return manual.Completion(stdout, args[0], describe(rootCommand()), subs)
}
