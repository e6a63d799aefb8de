package tools

import (
	"context"
	"slices"
	"strings"

	"mcp-server-webdriver/webdriver"
)

// unobtrusiveTools leave a tab as it is, or are meant for the person who watches it.
var unobtrusiveTools = []string{"browser_screenshot", "browser_pdf", "browser_switch_frame", "browser_highlight", "devtools_har"}

// checkMayChange keeps a read-only client from moving or closing a person's tab.
func (c *call) checkMayChange(tab *webdriver.Tab) error {
	if tab.IsPersons() && !c.gates.Writable && c.tool.Effect == browses && !slices.Contains(unobtrusiveTools, c.tool.Name) {
		return problemf("%s is refused: tab %s is the person's own, and the server is read-only. Use browser_open for a tab of your own, "+
			"or the operator can set WEBDRIVER_READONLY=false", c.tool.Name, tab.Name())
	}
	return nil
}

// checkMayRead refuses a person's page that the caller could not have opened, without giving its address away.
func checkMayRead(ctx context.Context, tab *webdriver.Tab) error {
	if !tab.IsPersons() || tab.Refusal(ctx) == nil {
		return nil
	}
	return problemf("Refused: tab %s is the person's own, and shows a page that the URL policy does not allow, such as a file: or about: page. Use another tab", tab.Name())
}

// glance is [webdriver.Tab.Glance], but gives only the scheme of a page that may not be read.
func glance(ctx context.Context, tab *webdriver.Tab) (at webdriver.Location, answered bool) {
	if checkMayRead(ctx, tab) != nil {
		return withheld(tab.URL()), true
	}
	return tab.Glance(ctx)
}

func withheld(url string) webdriver.Location {
	scheme, _, _ := strings.Cut(url, ":")
	return webdriver.Location{URL: scheme + ":", Title: "(refused by the URL policy)"}
}
