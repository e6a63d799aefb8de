package host

import (
	"context"
	"strings"

	"mcp-server-webdriver/internal/reply"
	"mcp-server-webdriver/webdriver"
)

// CheckMayRead refuses a user's page that the client could not have opened, without giving its address away.
func CheckMayRead(ctx context.Context, tab *webdriver.Tab) error {
	if !tab.UserOwned() || tab.Refusal(ctx) == nil {
		return nil
	}
	return reply.Problemf("Refused: tab %s is the person's own, and shows a page that the URL policy does not allow, such as a file: or about: page. Use another tab", tab.Name())
}

// Glance is [webdriver.Tab.Glance], but gives only the scheme of a page that may not be read.
func Glance(ctx context.Context, tab *webdriver.Tab) (at webdriver.Location, answered bool) {
	if CheckMayRead(ctx, tab) != nil {
		return Withheld(tab.URL()), true
	}
	return tab.Glance(ctx)
}

// Withheld stands for a page that may not be read.
func Withheld(url string) webdriver.Location {
	scheme, _, _ := strings.Cut(url, ":")
	return webdriver.Location{URL: scheme + ":", Title: "(refused by the URL policy)"}
}
