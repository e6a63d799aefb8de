package browsertest

import (
	"fmt"
	"slices"
	"strings"

	"mcp-server-webdriver/devtools"
	"mcp-server-webdriver/webdriver"
)

// Expect waits until a condition such as [webdriver.Visible] holds.
func (p *Page) Expect(selector string, condition webdriver.Condition) {
	p.t.Helper()
	p.check(p.Element(selector).Wait(p.ctx(), condition, p.Timeout))
}

// ExpectText waits until the visible text contains part.
func (p *Page) ExpectText(selector, part string) {
	p.t.Helper()
	p.Expect(selector, webdriver.HasText(part))
}

// ExpectURL waits until the tab's URL contains part.
func (p *Page) ExpectURL(part string) {
	p.t.Helper()
	p.Expect("", webdriver.HasURL(part))
}

// ExpectError waits for a finding that contains part, such as "POST /login 401", and allows it.
func (p *Page) ExpectError(part string) {
	p.t.Helper()
	p.AllowErrors(part)
	p.await(fmt.Sprintf("a page error that contains %q", part), func() bool {
		p.session.collect(p.ctx())
		return slices.ContainsFunc(p.session.findings, func(f devtools.Finding) bool { return strings.Contains(f.String(), part) })
	})
}

// AllowErrors keeps findings that contain any of the parts from failing the test.
// It holds for the page's other tabs too, before and after the call. "" allows all.
func (p *Page) AllowErrors(parts ...string) { p.session.allowed = append(p.session.allowed, parts...) }

// Text waits for an element to be present, and returns its visible text.
func (p *Page) Text(selector string) string {
	p.t.Helper()
	if selector != "" {
		p.Expect(selector, webdriver.Present)
	}
	text, err := p.Element(selector).Text(p.ctx())
	p.check(err)
	return text
}
