package webdriver

import (
	"context"
	"fmt"
	"slices"

	"mcp-server-webdriver/webdriver/bidi"
	"mcp-server-webdriver/webdriver/firefox"
)

// readSessionCookies gives the session cookies of a person's profile, or says why they are missing.
// Firefox would load them only together with the person's tabs, which are never opened.
func readSessionCookies(o firefox.Options) (cookies []firefox.SessionCookie, missing string) {
	cookies, ended, err := firefox.SessionCookies(o)
	// No tab of ours is in one of the person's containers.
	cookies = slices.DeleteFunc(cookies, func(c firefox.SessionCookie) bool { return c.OriginAttributes.UserContextID != 0 })
	switch {
	case err != nil:
		return nil, fmt.Sprintf("The profile's session cookies could not be read (%v)", err)
	case ended && len(cookies) > 0:
		return nil, "The profile's session cookies ended when Firefox quit"
	}
	return cookies, ""
}

// carryOver sets the cookies, which Firefox keeps in memory only. It replaces none that the profile has stored.
func (b *Browser) carryOver(ctx context.Context, carried []firefox.SessionCookie) error {
	if len(carried) == 0 {
		return nil
	}
	tabs := b.Tabs()
	if len(tabs) == 0 {
		return failure(ErrTabClosed, "Firefox's window was closed as it started")
	}
	stored, err := tabs[0].AllCookies(ctx)
	if err != nil {
		return err
	}
	isStored := map[bidi.CookieFilter]bool{}
	for _, c := range stored {
		isStored[c.filter()] = true
	}
	var wanted []StateCookie
	left := 0
	for _, c := range carried {
		switch {
		case c.OriginAttributes.PartitionKey != "" || c.OriginAttributes.FirstPartyDomain != "" || c.Host == "":
			left++
		case !isStored[Cookie{Name: nameFromFirefox(c.Name), Domain: c.Host, Path: c.Path}.filter()]:
			wanted = append(wanted, StateCookie{
				Name: c.Name, Value: c.Value, Domain: c.Host, Path: c.Path, Secure: c.Secure, HTTPOnly: c.HTTPOnly,
				SameSite: map[int]string{0: "None", 1: "Lax", 2: "Strict"}[c.SameSite],
			})
		}
	}
	summary, err := tabs[0].loadCookies(ctx, wanted)
	if left += len(summary.Skipped); left > 0 {
		b.session.Info.MissingCookies = fmt.Sprintf("Of the profile's %d session cookies, %d could not be carried over (partitioned or invalid)", len(carried), left)
	}
	return err
}
