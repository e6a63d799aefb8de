// Command mcp-server-webdriver is an MCP server that drives Firefox and says why a page is broken.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"syscall"

	"github.com/spf13/pflag"

	"mcp-server-webdriver/internal/daemon"
	"mcp-server-webdriver/internal/doctor"
	"mcp-server-webdriver/internal/setup"
	"mcp-server-webdriver/tools"
)

// runner is what a command does.
type runner interface {
	Flags(*pflag.FlagSet)
	Run(ctx context.Context, args []string, stdin io.Reader, stdout io.Writer) error
}

type command struct {
	name, usage, summary string
	runner               runner
}

func rootCommand() command {
	return command{tools.Name, "[flags]", "MCP server that drives Firefox and says why a page is broken", new(serveCommand)}
}

func subcommands() []command {
	return []command{
		{"report", "[flags] URL|FILE|FOLDER", "Say why a page is broken, and exit with 1 if it is", new(reportCommand)},
		{"setup", "[flags] [-- server flags]", "Register the server with MCP clients", &setup.Command{CheckArgs: checkServerArgs}},
		{"doctor", "[flags]", "Check Firefox, geckodriver and profiles, and say how to fix what is wrong", new(doctor.Command)},
		{"launch", "[flags]", "Start your own Firefox with its debugging port open, for --attach", new(launchCommand)},
		{"token", "[flags]", "Print the bearer token of --listen, or replace it", new(tokenCommand)},
		{"manual", "man|bash|zsh|fish|tools", "Print the man page, a shell's completions or the tool reference", new(manualCommand)},
	}
}

// exitCode ends the program with no further message.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit status %d", int(c)) }

// usageError is a mistake on the command line or in the environment.
type usageError struct{ error }

// gcPercent keeps a server that mostly waits small. Its garbage is large buffers, which are cheap to collect.
const gcPercent = 30

func main() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	// A client that goes away must end the server through its clean-up, not at the next write.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	err := run(ctx, os.Args[1:])
	stop()
	if code, ok := errors.AsType[exitCode](err); ok {
		os.Exit(int(code))
	}
	if _, ok := errors.AsType[usageError](err); ok {
		fmt.Fprintf(os.Stderr, "%s: %v\nSee %[1]s --help.\n", tools.Name, err)
		os.Exit(2)
	}
	if err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", tools.Name, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) error {
	chosen, all := rootCommand(), append(subcommands(), command{name: daemon.Command, runner: daemonCommand{}})
	if i := slices.IndexFunc(all, func(c command) bool { return len(args) > 0 && c.name == args[0] }); i >= 0 {
		chosen, args = all[i], args[1:]
	}
	flags := chosen.flagSet()
	// Help wins wherever it stands, even after a mistake.
	own := args
	if end := slices.Index(args, "--"); end >= 0 {
		own = args[:end]
	}
	if slices.Contains(own, "-h") || slices.Contains(own, "--help") {
		printHelp(os.Stdout, chosen, flags)
		return nil
	}
	if err := flags.Parse(args); err != nil {
		return usageError{err}
	}
	return chosen.runner.Run(ctx, flags.Args(), os.Stdin, os.Stdout)
}

func (c command) flagSet() *pflag.FlagSet {
	flags := pflag.NewFlagSet(c.name, pflag.ContinueOnError)
	flags.SetOutput(io.Discard)
	flags.SortFlags = false
	c.runner.Flags(flags)
	flags.BoolP("help", "h", false, "show this help")
	return flags
}
