package webdriver

import (
	"context"
	"fmt"
	"maps"
	"net"
	"net/url"
	"slices"
	"strings"

	"mcp-server-webdriver/internal/limit"
	"mcp-server-webdriver/internal/web"
)

// SaveState gathers the cookies of the tab's session, and the local storage of
// the origins that it has shown. It makes no request. Of a person's profile, which
// has all their logins, it gathers only the site that the tab shows.
func (t *Tab) SaveState(ctx context.Context) (LoginState, StateSummary, error) {
	oneSite := t.owner.can.seeUserLogins && t.Session() == ""
	page := t.address()
	if oneSite && web.Origin(page) == "" {
		return LoginState{}, StateSummary{}, failure(ErrInvalid, "Of a person's profile, only the tab's site is saved. Open that site first")
	}
	cookies, err := t.cookiesToSave(ctx, oneSite)
	if err != nil {
		return LoginState{}, StateSummary{}, err
	}
	s, summary := LoginState{Cookies: []StateCookie{}, Origins: []StateOrigin{}}, StateSummary{Cookies: len(cookies)}
	for _, c := range cookies {
		s.Cookies = append(s.Cookies, stateCookieOf(c))
	}
	origins := t.shownOrigins()
	if oneSite {
		origins = slices.DeleteFunc(origins, func(origin string) bool { return web.Site(web.Address(origin)) != web.Site(page) })
		summary.Skipped = append(summary.Skipped, "all sites but "+web.Site(page)+", since this is a person's profile")
	}
	if older := len(origins) - limit.StateOrigins; older > 0 {
		origins = origins[older:]
		summary.Skipped = append(summary.Skipped, fmt.Sprintf("the storage of %d origins visited before the last %d", older, limit.StateOrigins))
	}
	hidden := storageTab{home: t}
	defer hidden.close()
	for _, origin := range origins {
		var entries map[string]string
		err := hidden.use(ctx, origin, &summary, func(f *Frame) (err error) {
			entries, err = f.Storage(ctx, LocalStorage)
			return err
		})
		if err != nil {
			return LoginState{}, StateSummary{}, err
		}
		saved := StateOrigin{Origin: origin}
		for _, name := range slices.Sorted(maps.Keys(entries)) {
			saved.LocalStorage = append(saved.LocalStorage, StateItem{Name: name, Value: entries[name]})
		}
		if len(entries) > 0 {
			s.Origins = append(s.Origins, saved)
		}
	}
	summary.Origins = len(s.Origins)
	return s, summary, nil
}

// cookiesToSave asks site by site, since Firefox does not say which cookies are partitioned.
func (t *Tab) cookiesToSave(ctx context.Context, oneSite bool) (cookies []Cookie, err error) {
	if oneSite {
		return t.firstPartyCookies(ctx, sitePage(t.address().Hostname()))
	}
	all, err := t.AllCookies(ctx)
	if err != nil {
		return nil, err
	}
	if len(all) > limit.StateCookies {
		return nil, failure(ErrInvalid, "The session has %d cookies; the limit is %d. Log in within a new session, and save that", len(all), limit.StateCookies)
	}
	pages := map[string]*url.URL{}
	for _, c := range all {
		if page := sitePage(strings.TrimPrefix(c.Domain, ".")); c.Domain != "" {
			pages[web.Site(page)] = page
		}
	}
	for _, site := range slices.Sorted(maps.Keys(pages)) {
		own, err := t.firstPartyCookies(ctx, pages[site])
		if err != nil {
			return nil, err
		}
		cookies = append(cookies, own...)
	}
	return cookies, nil
}

func sitePage(host string) *url.URL {
	return &url.URL{Scheme: "https", Host: net.JoinHostPort(host, "443")}
}

func stateCookieOf(c Cookie) StateCookie {
	saved := StateCookie{Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, Expires: -1, HTTPOnly: c.HTTPOnly, Secure: c.Secure, SameSite: c.SameSite}
	if c.Expiry != 0 {
		saved.Expires = float64(c.Expiry)
	}
	// Such a cookie set no SameSite. Chromium takes that as Lax, and would drop it as None.
	if c.SameSite == "None" && !c.Secure {
		saved.SameSite = "Lax"
	}
	return saved
}
