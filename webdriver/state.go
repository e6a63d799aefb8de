package webdriver

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"mcp-server-webdriver/internal/limit"
	"mcp-server-webdriver/internal/web"
)

// LoginState is a login: cookies and local storage. As JSON it is Playwright's storage-state format.
type LoginState struct {
	Cookies []StateCookie `json:"cookies"`
	Origins []StateOrigin `json:"origins"`
}

// StateCookie is a [Cookie] as Playwright writes it.
type StateCookie struct {
	Name   string `json:"name"`
	Value  string `json:"value"`
	Domain string `json:"domain"`
	Path   string `json:"path"`
	// Expires is in seconds since the epoch, or -1 for a session cookie.
	Expires  float64 `json:"expires"`
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	SameSite string  `json:"sameSite"`
	// PartitionKey marks a cookie that is not loaded, since it would become readable outside its partition.
	PartitionKey json.RawMessage `json:"partitionKey,omitempty"`
}

// StateOrigin is the storage of one origin.
type StateOrigin struct {
	Origin       string      `json:"origin"`
	LocalStorage []StateItem `json:"localStorage"`
	// IndexedDB is neither saved nor loaded.
	IndexedDB []json.RawMessage `json:"indexedDB,omitempty"`
}

// StateItem is an entry of local storage.
type StateItem struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// StateSummary says what was saved or loaded.
type StateSummary struct {
	Cookies, Origins int
	// Skipped names what was left out, and why. It is as untrusted as a page.
	Skipped []string
}

// ParseState reads a storage-state file. Its errors never quote the file, which holds secrets.
func ParseState(data []byte) (LoginState, error) {
	var s LoginState
	err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &s)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return LoginState{}, failure(ErrInvalid, "The file is not valid JSON, from byte %d. Save the state again", syntax.Offset)
	}
	if err != nil || (s.Cookies == nil && s.Origins == nil) {
		return LoginState{}, failure(ErrInvalid, `The file is not a storage state, which has the form {"cookies": […], "origins": […]}`)
	}
	return s, nil
}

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

const cookiesAtOnce = 32

// LoadState adds a state to the tab's session, replacing cookies and entries of
// the same name. It makes no request, and runs none of the sites' scripts.
// In a person's own profile it needs a named session.
func (t *Tab) LoadState(ctx context.Context, s LoginState) (StateSummary, error) {
	if t.owner.can.keepChanges && t.Session() == "" {
		return StateSummary{}, failure(ErrInvalid, "Nothing was loaded, since it would replace the person's own logins for good. Open a session, and load it there")
	}
	if err := s.validate(); err != nil {
		return StateSummary{}, err
	}
	summary, err := t.loadCookies(ctx, s.Cookies)
	if err != nil {
		return summary, err
	}
	hidden := storageTab{home: t}
	defer hidden.close()
	for _, saved := range s.Origins {
		if len(saved.IndexedDB) > 0 {
			summary.Skipped = append(summary.Skipped, "IndexedDB of "+saved.Origin+": not supported")
		}
		if len(saved.LocalStorage) == 0 {
			continue
		}
		err := hidden.use(ctx, web.OriginOf(saved.Origin), &summary, func(f *Frame) error {
			err := f.Call(ctx, writeStorageFunc, nil, LocalStorage, saved.LocalStorage)
			if err == nil {
				summary.Origins++
			}
			return err
		})
		if err != nil {
			return summary, err
		}
	}
	return summary, nil
}

func (s LoginState) validate() error {
	if len(s.Cookies) > limit.StateCookies || len(s.Origins) > limit.StateOrigins {
		return failure(ErrInvalid, "The state has %d cookies and %d origins; the limits are %d and %d. Nothing was loaded", len(s.Cookies), len(s.Origins), limit.StateCookies, limit.StateOrigins)
	}
	if i := slices.IndexFunc(s.Cookies, func(c StateCookie) bool { return c.Domain == "" }); i >= 0 {
		return failure(ErrInvalid, "Cookie %d of the state has no domain. Nothing was loaded", i+1)
	}
	if i := slices.IndexFunc(s.Origins, func(o StateOrigin) bool { return web.OriginOf(o.Origin) == "" }); i >= 0 {
		return failure(ErrInvalid, "Origin %d of the state is not an http or https origin. Nothing was loaded", i+1)
	}
	return nil
}

func (t *Tab) loadCookies(ctx context.Context, cookies []StateCookie) (summary StateSummary, err error) {
	var mu sync.Mutex
	setters, ctx := errgroup.WithContext(ctx)
	setters.SetLimit(cookiesAtOnce)
	for _, c := range cookies {
		setters.Go(func() error {
			reason, err := t.loadCookie(ctx, c)
			mu.Lock()
			defer mu.Unlock()
			if reason != "" {
				summary.Skipped = append(summary.Skipped, fmt.Sprintf("cookie %s of %s: %s", c.Name, c.Domain, reason))
			} else if err == nil {
				summary.Cookies++
			}
			return err
		})
	}
	err = setters.Wait()
	slices.Sort(summary.Skipped)
	return summary, err
}

func (t *Tab) loadCookie(ctx context.Context, c StateCookie) (skipped string, err error) {
	const farFuture = 1 << 37
	switch {
	case c.Expires > 0 && c.Expires <= float64(time.Now().Unix()):
		return "expired", nil
	case len(c.PartitionKey) > len(`""`) && string(c.PartitionKey) != "null":
		return "partitioned", nil
	}
	err = t.SetCookie(ctx, Cookie{
		Name:  nameFromFirefox(c.Name), // a file may hold it as Firefox gave it
		Value: c.Value, Domain: c.Domain, Path: c.Path, Secure: c.Secure, HTTPOnly: c.HTTPOnly,
		SameSite: c.SameSite, Expiry: int64(min(c.Expires, farFuture)),
	})
	if errors.Is(err, ErrInvalid) {
		return "not a cookie that Firefox accepts", nil
	}
	return "", err
}
