package webdriver

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"mcp-server-webdriver/internal/limit"
	"mcp-server-webdriver/internal/web"
)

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
		err := hidden.use(ctx, web.Origin(web.Address(saved.Origin)), &summary, func(f *Frame) error {
			err := f.Call(ctx, writeAllStorageFunc, nil, LocalStorage, saved.LocalStorage)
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
	if i := slices.IndexFunc(s.Origins, func(o StateOrigin) bool { return web.Origin(web.Address(o.Origin)) == "" }); i >= 0 {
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
