package tools

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

	"mcp-server-webdriver/webdriver"
)

// A journal keeps its first steps, since the later ones cannot be replayed without them.
const (
	maxJournalSteps = 2000
	maxJournalBytes = 4 << 20
)

// journal is what a caller has done, as the steps of a test. A nil journal records nothing.
type journal struct {
	mu sync.Mutex
	recording
}

type recording struct {
	steps   []step
	bytes   int
	dropped int // calls that came when it was full

	browser  *webdriver.Browser
	pages    map[*webdriver.Tab]*testPage
	sessions map[string]*testPage // a page of each
}

// testPage stands for a tab in the test, where it is a variable.
type testPage struct{ isPopup bool }

// step is one statement of the test.
type step struct {
	page   *testPage // nil for a statement of its own
	frames []string
	// code is our own Go, with a verb for each argument. A string argument becomes a literal.
	code string
	args []any
	// opens is the page that the statement gives.
	opens *testPage
	// omitted says, in our own words, what was done that has no statement.
	omitted string
}

func newJournal(g Gates) *journal {
	if !g.offers(toolNamed(exportName)) {
		return nil
	}
	return new(journal)
}

// record runs a tool, and keeps what it did.
func (j *journal) record(ctx context.Context, c *call, t *tool, arguments []byte) error {
	if j == nil || !isAction(t) {
		return t.run(ctx, c, arguments)
	}
	j.mu.Lock()
	isFull := len(j.steps) >= maxJournalSteps || j.bytes >= maxJournalBytes
	j.mu.Unlock()
	if isFull {
		err := t.run(ctx, c, arguments)
		j.mu.Lock()
		defer j.mu.Unlock()
		if err == nil {
			j.dropped++
		}
		return err
	}
	d, err := newDraft(ctx, c, t, arguments)
	if err != nil {
		return err
	}
	// Elements are described beforehand, as the action may take them away.
	steps := d.translate()
	if errors.Is(d.trouble, webdriver.ErrStuck) {
		return d.trouble // rather than wait as long again to learn the same
	}
	if err = t.run(ctx, c, arguments); err == nil || slices.ContainsFunc(c.filled, func(field webdriver.FieldResult) bool { return field.Err == nil }) {
		j.add(d, d.complete(steps, err))
	}
	return err
}

func (j *journal) add(d *draft, steps []step) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.bytes += d.size
	if d.tool.Name == "browser_close" {
		j.noteClosed(d.in)
		return
	}
	var page *testPage
	if d.Tab != nil {
		page = j.pageOf(d, steps)
	}
	for _, s := range steps {
		s.page = page
		j.steps = append(j.steps, s)
	}
	j.notePopups()
}

// pageOf returns the page of the call's tab, and opens it in the test if it is new.
func (r *recording) pageOf(d *draft, coming []step) *testPage {
	if browser := d.Tab.Browser(); browser != r.browser {
		r.browser, r.pages, r.sessions = browser, map[*webdriver.Tab]*testPage{}, map[string]*testPage{}
		r.steps = append(r.steps, unmatchedSettings(d.host.settings, browser)...)
	}
	if r.pages[d.Tab] == nil {
		r.notePopups() // it may have opened after the last step
	}
	if known := r.pages[d.Tab]; known != nil {
		return known
	}
	page, session := new(testPage), d.sessionOf(d.Tab)
	opening := step{code: "browsertest.New(t)", opens: page}
	if sibling := r.sessions[session]; sibling != nil {
		opening.page, opening.code = sibling, "NewTab()"
	}
	r.pages[d.Tab], r.sessions[session] = page, page
	r.steps = append(r.steps, opening)
	then := func(code string, args ...any) { r.steps = append(r.steps, step{page: page, code: code, args: args}) }
	if size := d.host.settings.Viewport; cmp.Or(size, webdriver.DefaultViewport) != webdriver.DefaultViewport {
		then("SetViewport(%d, %d)", size.Width, size.Height)
	}
	if !d.gates.Writable {
		then("Tab.DismissDialogs(true)")
	}
	if isWebAddress(d.startURL) && (len(coming) == 0 || coming[0].code != navigateCode) {
		then(navigateCode, address(d.startURL))
	}
	return page
}

// unmatchedSettings names what the server's browser has and the test's does not.
func unmatchedSettings(s Settings, browser *webdriver.Browser) (steps []step) {
	for _, setting := range []struct {
		inUse bool
		what  string
	}{
		{s.Firefox.Profile.Name != "" || s.Firefox.Profile.Dir != "" || browser.Info().Attached, "the logins of the Firefox profile in use"},
		{s.HTTPAuthFile != "", "--http-auth-file (see browsertest.Options)"},
		{s.AcceptInsecureCerts, "--accept-insecure-certs (see browsertest.Options)"},
		{len(s.Firefox.Prefs) > 0, "--pref and --color-scheme (see browsertest.Options)"},
	} {
		if setting.inUse {
			steps = append(steps, step{omitted: setting.what})
		}
	}
	return steps
}

// notePopups takes pop-ups in the order in which the test will see them.
func (r *recording) notePopups() {
	if r.browser == nil {
		return
	}
	for _, tab := range r.browser.Tabs() {
		if opener := r.pages[tab.Opener()]; opener != nil && r.pages[tab] == nil {
			r.pages[tab] = &testPage{isPopup: true}
			r.steps = append(r.steps, step{page: opener, code: "Popup()", opens: r.pages[tab]})
		}
	}
}

func (r *recording) noteClosed(in actionArgs) {
	if in.Session != "" {
		delete(r.sessions, in.Session)
	}
	if in.Tab == "" && in.Session == "" {
		return // the test's end closes all, and another browser gets new pages
	}
	tabs := slices.SortedFunc(maps.Keys(r.pages), func(a, b *webdriver.Tab) int { return strings.Compare(a.Name(), b.Name()) })
	for _, tab := range tabs {
		if tab.Closed() {
			r.steps = append(r.steps, step{page: r.pages[tab], code: "Close()"})
			delete(r.pages, tab)
		}
	}
}

// take returns the steps so far, and the number of calls that found no room.
func (j *journal) take() (steps []step, dropped int) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Clone(j.steps), j.dropped
}

func (j *journal) clear() {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.recording = recording{}
}

func isWebAddress(text string) bool {
	return strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://")
}

// changeable matches a URL's route from the first part that may be an id or a token.
var changeable = regexp.MustCompile(`([^/]*\d|[^/]{24}|\?).*`)

// landmark returns a part of the URL that an action led to, which the one before lacks and a later run will have.
func landmark(before, after string) string {
	parsed, err := url.Parse(after)
	if err != nil || !isWebAddress(after) {
		return ""
	}
	routes := []string{parsed.EscapedPath()}
	if strings.HasPrefix(parsed.Fragment, "/") {
		routes = append(routes, "#"+parsed.EscapedFragment())
	}
	for _, route := range routes {
		if part := changeable.ReplaceAllString(route, ""); !strings.Contains(before, part) {
			return part
		}
	}
	return ""
}
