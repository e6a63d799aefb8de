package devtools

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"mcp-server-webdriver/internal/inspector"
	"mcp-server-webdriver/internal/web"
	"mcp-server-webdriver/webdriver"
)

const (
	maxCookieRemarks   = 3
	withoutCredentials = `the request was made without credentials (another origin needs credentials: "include")`
)

// setCookies gives the Set-Cookie lines of a response. Firefox joins them with line breaks.
func (e *exchange) setCookies() (lines []string) {
	if e.response == nil {
		return nil
	}
	for _, h := range e.response.Headers {
		if strings.EqualFold(h.Name, "Set-Cookie") {
			lines = append(lines, strings.Split(h.Value.String(), "\n")...)
		}
	}
	return lines
}

// rejectedCookies says which cookies of a response no browser stores. Firefox tells that only of a last hop.
func (e *exchange) rejectedCookies() (remarks []string) {
	for _, line := range e.setCookies() {
		if set, why := web.ParseSetCookie(web.Address(e.request.URL), line, time.Now()); why != "" && set.Name != "" && !set.HasExpired(time.Now()) {
			remarks = append(remarks, fmt.Sprintf("cookie %s was rejected: %s", set.Name, why))
		}
	}
	return remarks[:min(len(remarks), maxCookieRemarks)]
}

// unsentCookies says which cookies a request might have been expected to carry, and why it did not.
func (r *Recorder) unsentCookies(ctx context.Context, tab *webdriver.Tab, e *exchange) (remarks []string) {
	target := web.Address(e.request.URL)
	ignored, _ := r.exchanges(tab, func(other *exchange) bool {
		return other.madeBy.isAnonymous && other.cursor < e.cursor && len(other.setCookies()) > 0 &&
			web.OriginOf(other.request.URL) == web.Origin(target)
	})
	if len(ignored) > 0 {
		setter := &ignored[len(ignored)-1]
		name, _, _ := strings.Cut(setter.setCookies()[0], "=")
		remarks = append(remarks, fmt.Sprintf("cookie %s of %s was not stored: %s", name, setter.id(), withoutCredentials))
	}
	jar, _ := tab.AllCookies(ctx)
	sent := "; " + e.request.Headers.Get("Cookie")
	for _, stored := range jar {
		if why := e.whyNotSent(stored, target); why != "" && !strings.Contains(sent, "; "+stored.Name+"=") {
			remarks = append(remarks, fmt.Sprintf("cookie %s was not sent: %s", stored.Name, why))
		}
	}
	remarks = slices.Compact(remarks)
	return remarks[:min(len(remarks), maxCookieRemarks)]
}

// whyNotSent is "" for a cookie of another site, and for one that nothing keeps from the request.
func (e *exchange) whyNotSent(stored webdriver.Cookie, target *url.URL) string {
	if !strings.HasSuffix("."+stored.Domain, "."+web.Site(target)) {
		return ""
	}
	isCrossSite := e.request.Headers.Get("Sec-Fetch-Site") == "cross-site"
	isPageLoad := e.request.Destination == "document" && e.request.Method == http.MethodGet
	switch why := web.Cookie(stored).WhyNotFor(target); {
	case why != "":
		return why
	case e.madeBy.isAnonymous:
		return withoutCredentials
	case isCrossSite && (stored.SameSite == "Strict" || (stored.SameSite == "Lax" && !isPageLoad)):
		return "it has SameSite=" + stored.SameSite + ", and the request came from another site"
	case isCrossSite && e.request.Destination != "document":
		return "Firefox keeps a site's cookies from the requests of another site's page"
	}
	return ""
}

// cookieRemarks says what became of the cookies of a request and of its response.
func (r *Recorder) cookieRemarks(ctx context.Context, tab *webdriver.Tab, e *exchange) (remarks []string) {
	for _, remark := range slices.Concat(e.rejectedCookies(), r.unsentCookies(ctx, tab, e)) {
		remarks = append(remarks, r.showStart(remark, maxFindingText))
	}
	return remarks
}

func (e *exchange) wasUnauthorized() bool {
	return e.status() == http.StatusUnauthorized || e.status() == http.StatusForbidden
}

// noteCookies makes a finding of a page or a call whose cookie is rejected. Those of images and the like are mostly trackers'.
func (t *tabRecord) noteCookies(e *exchange, now Cursor) {
	if rejected := e.rejectedCookies(); len(rejected) > 0 && (e.isCall() || e.kind == "document") {
		t.remark(e, strings.Join(rejected, "; "), now)
	}
}

// tellsOfCookie reports whether one of Firefox's own messages only repeats a remark about a cookie.
func (t *tabRecord) tellsOfCookie(log inspector.Log) bool {
	name := quotation.FindStringSubmatch(log.Text)
	return name != nil && strings.HasPrefix(log.Category, "cookie") && t.lastExchange(func(e *exchange) bool {
		return t.page.holds(e) && strings.Contains(e.remark, "cookie "+name[1]+" was rejected")
	}) != nil
}
