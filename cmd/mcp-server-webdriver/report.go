package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"
	"unicode"

	"github.com/spf13/pflag"
	"golang.org/x/term"

	"mcp-server-webdriver/devtools"
	"mcp-server-webdriver/tools"
)

const (
	exitFindings    exitCode = 1
	exitCouldNotRun exitCode = 3
)

// defaultWait covers what a page does with its last response, which Firefox may tell of a little late.
const defaultWait = 200 * time.Millisecond

type reportCommand struct {
	browser browserFlags
	// browserSet has the flags that variables stand in for, as they do for the server.
	browserSet *pflag.FlagSet
	json       bool
	screenshot string
	wait       duration
}

func (c *reportCommand) Flags(flags *pflag.FlagSet) {
	flags.BoolVar(&c.json, "json", false, "print the whole report as JSON")
	flags.StringVar(&c.screenshot, "screenshot", "", "also write a PNG of the page to this `file`")
	c.wait = duration(defaultWait)
	flags.Var(&c.wait, "wait", "go on watching for this `time` after the page has loaded")
	c.browserSet = pflag.NewFlagSet("browser", pflag.ContinueOnError)
	c.browserSet.SortFlags = false
	c.browser.add(c.browserSet)
	flags.AddFlagSet(c.browserSet)
}

func (c *reportCommand) Run(ctx context.Context, args []string, _ io.Reader, stdout io.Writer) error {
	if len(args) != 1 {
		return usageError{errors.New("report takes one URL, HTML file or folder")}
	}
	environmentErr := applyEnvironment(c.browserSet)
	settings, settingsErr := c.browser.settings()
	timeout, timeoutErr := callTimeout()
	if err := errors.Join(environmentErr, settingsErr, timeoutErr); err != nil {
		return usageError{err}
	}
	visit := tools.Visit{URL: args[0], Timeout: timeout, Linger: time.Duration(c.wait), Screenshot: c.screenshot != ""}
	if isLocalPath(args[0]) {
		site, err := serveLocally(args[0])
		if err != nil {
			return couldNotRun(err)
		}
		defer site.close()
		visit.URL = site.page.String()
		site.admitTo(&settings.Policy)
	}
	host, err := tools.NewHost(settings)
	if err != nil {
		return usageError{err}
	}
	// Last, since the first closing ever also prepares a profile for quicker starts.
	defer host.Close()
	return c.report(ctx, host, visit, stdout)
}

func (c *reportCommand) report(ctx context.Context, host *tools.Host, visit tools.Visit, stdout io.Writer) error {
	d, err := host.Diagnose(ctx, visit)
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
	fmt.Fprintf(os.Stderr, "%s: %s\n", tools.Name, inert(err.Error()))
	return exitCouldNotRun
}

func printJSON(w io.Writer, compact []byte) error {
	var indented bytes.Buffer
	if err := json.Indent(&indented, compact, "", "  "); err != nil {
		return err
	}
	_, err := fmt.Fprintln(w, inert(indented.String()))
	return err
}

// inert spells out the characters that would command a terminal or reorder its text, as JSON does.
func inert(text string) string {
	var out strings.Builder
	for _, r := range text {
		if r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// palette says whether to use colour.
type palette bool

// Graphic renditions of ECMA-48.
const (
	bold   = "1"
	faint  = "2"
	red    = "1;31"
	green  = "1;32"
	yellow = "1;33"
)

func paletteFor(w io.Writer) palette {
	file, ok := w.(*os.File)
	return palette(ok && term.IsTerminal(int(file.Fd())) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb")
}

func (p palette) paint(style, text string) string {
	if text = inert(text); p {
		return "\x1b[" + style + "m" + text + "\x1b[0m"
	}
	return text
}

func (p palette) diagnosis(d tools.Diagnosis) string {
	const labelWidth = 10
	var body []string
	entry := func(style, label, text string) {
		lines := strings.Split(text, "\n")
		body = append(body, p.paint(style, fmt.Sprintf("  %-*s ", labelWidth, label))+inert(lines[0]))
		for _, line := range lines[1:] {
			body = append(body, strings.Repeat(" ", labelWidth+3)+p.paint(faint, strings.TrimSpace(line)))
		}
	}
	for _, finding := range d.Findings {
		style := red
		if finding.Kind == devtools.SlowResponse || finding.Kind == devtools.MoreFindings {
			style = yellow
		}
		entry(style, string(finding.Kind), finding.Text)
	}
	for _, notice := range d.Notices {
		entry(faint, "note", notice)
	}
	verdict := p.paint(green, "No findings")
	if len(d.Findings) > 0 {
		verdict = p.paint(red, counted(len(d.Findings), "finding"))
	}
	if body != nil {
		body = []string{"", strings.Join(body, "\n"), ""}
	}
	return fmt.Sprintf("%s\n%s\n%s, %s.\n", p.paint(bold, d.Page), strings.Join(body, "\n"), verdict, counted(d.Requests, "request"))
}

func counted(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
