package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/spf13/pflag"

	"mcp-server-webdriver/internal/httpserve"
	"mcp-server-webdriver/tools"
)

const defaultIdleTimeout = 30 * time.Minute

type serveCommand struct {
	flags       *pflag.FlagSet
	browser     browserFlags
	gates       gateFlags
	mode        modeFlags
	showVersion bool
}

func (c *serveCommand) Flags(flags *pflag.FlagSet) {
	c.flags = flags
	c.browser.add(flags)
	flags.StringVar(&c.browser.Policy.OutputDir, "output-dir", "", "write files and downloads only below this `dir` (default: in the user's state directory)")
	c.browser.IdleTimeout = defaultIdleTimeout
	flags.Var((*duration)(&c.browser.IdleTimeout), "idle-timeout", "close a headless browser after this `time` without a call; 0 never does")
	c.gates.add(flags)
	c.mode.add(flags)
	flags.BoolVar(&c.showVersion, "version", false, "print the version")
}

func (c *serveCommand) Run(ctx context.Context, args []string, _ io.Reader, stdout io.Writer) error {
	if c.showVersion {
		_, err := fmt.Fprintln(stdout, tools.Name, version)
		return err
	}
	if args = c.mode.takeAddress(args); len(args) > 0 {
		if slices.ContainsFunc(subcommands(), func(sub command) bool { return sub.name == args[0] }) {
			return usageError{fmt.Errorf("put the command %s before its flags", args[0])}
		}
		return usageError{fmt.Errorf("unknown command %q", args[0])}
	}
	environmentErr := applyEnvironment(c.flags)
	settings, settingsErr := c.browser.settings()
	gates, gatesErr := c.gates.gates()
	if err := errors.Join(environmentErr, settingsErr, gatesErr, c.mode.apply(&settings)); err != nil {
		return usageError{err}
	}
	host, err := tools.NewHost(settings)
	if err != nil {
		return usageError{err}
	}
	defer host.Close()
	var listener *httpserve.Listener
	if c.mode.http.Address != "" {
		if listener, err = httpserve.Listen(c.mode.http); err != nil {
			return usageError{err}
		}
		defer listener.Close()
		gates.Process = tools.Process{Ports: []int{listener.Port()}, Secrets: []string{c.mode.http.KeyFile}}
	}
	server, err := host.NewServer(version, gates)
	if err != nil {
		return usageError{err}
	}
	defer server.Close()
	if settings.Shared {
		link, err := linkToDaemon(settings, gates)
		if err != nil {
			return err
		}
		defer link.Close()
		defer context.AfterFunc(ctx, link.Close)()
		server.RelayTo(link.Call)
	}
	if listener != nil {
		fmt.Fprintf(os.Stderr, "Listening at %s. `%s token` prints the bearer token.\n", listener.URL(), tools.Name)
		return listener.Serve(ctx, server.Server)
	}
	// The SDK waits for calls under way, which closing the browser ends.
	defer context.AfterFunc(ctx, host.Close)()
	if err := server.Run(ctx, stdioTransport(server)); ctx.Err() == nil && !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

// checkServerArgs finds the mistakes for which the server would not start on any machine.
func checkServerArgs(args []string) error {
	c := new(serveCommand)
	flags := command{runner: c}.flagSet()
	if err := flags.Parse(args); err != nil {
		return err
	}
	if rest := c.mode.takeAddress(flags.Args()); len(rest) > 0 {
		return fmt.Errorf("%q is not a flag", rest[0])
	}
	_, err := c.browser.settings()
	return err
}
