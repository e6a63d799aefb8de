package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/pflag"

	"mcp-server-webdriver/tools"
)

const defaultIdleTimeout = 30 * time.Minute

type serveCommand struct {
	flags       *pflag.FlagSet
	browser     browserFlags
	gates       gateFlags
	showVersion bool
}

func (c *serveCommand) Flags(flags *pflag.FlagSet) {
	c.flags = flags
	c.browser.add(flags)
	flags.StringVar(&c.browser.Policy.OutputDir, "output-dir", "", "write files and downloads only below this `dir` (default: in the user's state directory)")
	c.browser.IdleTimeout = defaultIdleTimeout
	flags.Var((*duration)(&c.browser.IdleTimeout), "idle-timeout", "close a headless browser after this `time` without a call; 0 never does")
	c.gates.add(flags)
	flags.BoolVar(&c.showVersion, "version", false, "print the version")
}

func (c *serveCommand) Run(ctx context.Context, args []string, _ io.Reader, stdout io.Writer) error {
	if c.showVersion {
		_, err := fmt.Fprintln(stdout, tools.Name, version)
		return err
	}
	if len(args) > 0 {
		return usageError{fmt.Errorf("unknown command %q", args[0])}
	}
	environmentErr := applyEnvironment(c.flags)
	settings, settingsErr := c.browser.settings()
	gates, gatesErr := c.gates.gates()
	if err := errors.Join(environmentErr, settingsErr, gatesErr); err != nil {
		return usageError{err}
	}
	host, err := tools.NewHost(settings)
	if err != nil {
		return usageError{err}
	}
	defer host.Close()
	server, err := host.NewServer(version, gates)
	if err != nil {
		return usageError{err}
	}
	defer server.Close()
	// The SDK waits for calls under way, which closing the browser ends.
	defer context.AfterFunc(ctx, host.Close)()
	if err := server.Run(ctx, &mcp.StdioTransport{}); ctx.Err() == nil && !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}
