package webdriver

import (
	"context"
	"fmt"
	"slices"

	"mcp-server-webdriver/webdriver/firefox"
)

// carriedCookies are the session cookies of a person's profile. Firefox would
// load them only together with the person's tabs, which are never opened.
type carriedCookies struct {
	cookies []firefox.SessionCookie
	// missing says which of them the browser lacks, and why.
	missing string
}

func readSessionCookies(o firefox.Options) carriedCookies {
	cookies, ended, err := firefox.SessionCookies(o)
	// No tab of ours is in one of the person's containers.
	cookies = slices.DeleteFunc(cookies, func(c firefox.SessionCookie) bool { return c.OriginAttributes.UserContextID != 0 })
	switch {
	case err != nil:
		return carriedCookies{missing: fmt.Sprintf("The profile's session cookies could not be read (%v)", err)}
	case ended && len(cookies) > 0:
		return carriedCookies{missing: "The profile's session cookies ended when Firefox quit"}
	}
	return carriedCookies{cookies: cookies}
}

// carryOver sets the cookies, which Firefox keeps in memory only. It replaces none that the profile has stored.
func (b *Browser) carryOver(ctx context.Context, carried carriedCookies) error {
	if b.missingCookies = carried.missing; len(carried.cookies) == 0 {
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
	type key struct{ name, domain, path string }
	isStored := map[key]bool{}
	for _, c := range stored {
		isStored[key{c.Name, c.Domain, c.Path}] = true
	}
	var wanted []StateCookie
	left := 0
	for _, c := range carried.cookies {
		switch {
		case c.OriginAttributes.PartitionKey != "" || c.OriginAttributes.FirstPartyDomain != "" || c.Host == "":
			left++
		case !isStored[key{nameFromFirefox(c.Name), c.Host, c.Path}]:
			wanted = append(wanted, StateCookie{
				Name: c.Name, Value: c.Value, Domain: c.Host, Path: c.Path, Secure: c.Secure, HTTPOnly: c.HTTPOnly,
				SameSite: map[int]string{0: "None", 1: "Lax", 2: "Strict"}[c.SameSite],
			})
		}
	}
	summary, err := tabs[0].loadCookies(ctx, wanted)
	if left += len(summary.Skipped); left > 0 {
		b.missingCookies = fmt.Sprintf("Of the profile's %d session cookies, %d could not be carried over (partitioned or invalid)", len(carried.cookies), left)
	}
	return err
}

// MissingCookies says which session cookies of a person's profile the browser
// lacks, and why. It is "" if [Launch] carried them all over.
func (b *Browser) MissingCookies() string { return b.missingCookies }
