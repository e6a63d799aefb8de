// Package report diagnoses one page for a person, outside MCP.
package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"mcp-server-webdriver/internal/host"
)

// Options say which page to diagnose, and how.
type Options struct {
	// Page is a URL, an HTML file or a folder.
	Page string
	// Timeout bounds the loading, and then the examination.
	Timeout time.Duration
	// Linger is how long to go on watching once the page has loaded.
	Linger time.Duration
	JSON   bool
	// Screenshot names the file for a PNG of the whole page.
	Screenshot string
}

// SettingsError is a mistake in the browser's settings.
type SettingsError struct{ error }

// Run prints what is wrong with a page, and reports whether anything is. Its error is fit for a terminal.
func Run(ctx context.Context, settings host.Settings, o Options, w io.Writer) (isBroken bool, err error) {
	if isLocalPath(o.Page) {
		site, err := serveLocally(o.Page)
		if err != nil {
			return false, errors.New(inert(err.Error()))
		}
		defer site.close()
		o.Page = site.page.String()
		site.admitTo(&settings.Policy)
	}
	h, err := host.New(settings)
	if err != nil {
		return false, SettingsError{err}
	}
	// Last, since the first closing ever also prepares a profile for quicker starts.
	defer h.Close()
	d, err := o.diagnose(ctx, h)
	if err != nil {
		return false, shownError(h, cmp.Or(context.Cause(ctx), err)) // Ctrl-C is no timeout
	}
	return d.total > 0, shownError(h, o.write(d, w))
}

func (o Options) write(d diagnosis, w io.Writer) (err error) {
	if o.JSON {
		err = printJSON(w, d.json)
	} else {
		_, err = io.WriteString(w, paletteFor(w).diagnosis(d))
	}
	if d.screenshot != nil {
		d.screenshotErr = os.WriteFile(o.Screenshot, d.screenshot, 0o666)
	}
	if err == nil && d.screenshotErr != nil {
		return fmt.Errorf("--screenshot: %w", d.screenshotErr)
	}
	return err
}
