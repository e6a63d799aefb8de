package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"mcp-server-webdriver/internal/host"
	"mcp-server-webdriver/internal/report"
	"mcp-server-webdriver/internal/toolkit"
)

const (
	exitFindings    exitCode = 1
	exitCouldNotRun exitCode = 3
)

// defaultWait covers what a page does with its last response, which Firefox may tell of a little late.
const defaultWait = 200 * time.Millisecond

type reportFlags struct {
	browser browserFlags
	// browserSet has the flags that variables stand in for, as they do for the server.
	browserSet *pflag.FlagSet
	json       bool
	screenshot string
	wait       duration
}

func reportCommand() *cobra.Command {
	var c reportFlags
	cmd := &cobra.Command{
		Use:   "report [flags] URL|FILE|FOLDER",
		Short: "Say why a page is broken, and exit with 1 if it is",
		Args:  exactArgs(1, "report takes one URL, HTML file or folder"),
		RunE:  func(cmd *cobra.Command, args []string) error { return c.run(cmd.Context(), args[0], cmd.OutOrStdout()) },
	}
	flags := cmd.Flags()
	flags.BoolVar(&c.json, "json", false, "print the whole report as JSON")
	flags.StringVar(&c.screenshot, "screenshot", "", "also write a PNG of the page to this `file`")
	c.wait = duration(defaultWait)
	flags.Var(&c.wait, "wait", "go on watching for this `time` after the page has loaded")
	c.browserSet = c.browser.add(cmd)
	return cmd
}

func (c *reportFlags) run(ctx context.Context, page string, stdout io.Writer) error {
	environmentErr := applyEnvironment(c.browserSet)
	settings, settingsErr := c.browser.settings()
	timeout, timeoutErr := callTimeout()
	if err := errors.Join(environmentErr, settingsErr, timeoutErr); err != nil {
		return usageError{err}
	}
	target := report.Target{URL: page, Timeout: timeout, Linger: time.Duration(c.wait), Screenshot: c.screenshot != ""}
	if isLocalPath(page) {
		site, err := serveLocally(page)
		if err != nil {
			return couldNotRun(err)
		}
		defer site.close()
		target.URL = site.page.String()
		site.admitTo(&settings.Policy)
	}
	h, err := host.New(settings)
	if err != nil {
		return usageError{err}
	}
	// Last, since the first closing ever also prepares a profile for quicker starts.
	defer h.Close()
	return c.report(ctx, h, target, stdout)
}

func (c *reportFlags) report(ctx context.Context, h *host.Host, target report.Target, stdout io.Writer) error {
	d, err := report.Diagnose(ctx, h, target)
	if err != nil {
		return couldNotRun(cmp.Or(context.Cause(ctx), err)) // Ctrl-C is no timeout
	}
	if c.json {
		err = printJSON(stdout, d.JSON)
	} else {
		_, err = io.WriteString(stdout, paletteFor(stdout).diagnosis(d))
	}
	if d.Screenshot != nil {
		d.ScreenshotErr = os.WriteFile(c.screenshot, d.Screenshot, 0o666)
	}
	switch {
	case err != nil:
		return couldNotRun(err)
	case d.ScreenshotErr != nil:
		return couldNotRun(fmt.Errorf("--screenshot: %w", d.ScreenshotErr))
	case len(d.Findings) > 0:
		return exitFindings
	}
	return nil
}

func couldNotRun(err error) error {
	fmt.Fprintf(os.Stderr, "%s: %s\n", toolkit.Name, inert(err.Error()))
	return exitCouldNotRun
}
