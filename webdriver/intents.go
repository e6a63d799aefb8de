package webdriver

import (
	_ "embed"
	"slices"
	"strings"

	"mcp-server-webdriver/webdriver/bidi"
)

//go:embed page/dist/intents.js
var intentsSource string

var intentsScript = NewScript("intents", intentsSource)

// intent is what a page is about to do, as page/intents.entry.ts tells it.
type intent string

const (
	intentUnknown intent = "" // a document with an opaque origin has no navigate event
	intentReload  intent = "reload"
	intentOther   intent = "other"
)

func (f *Frame) trackIntent(message *bidi.ChannelMessage) {
	if message.Channel != intentsScript.name {
		return
	}
	switch message.Data.Text() {
	case "print":
		if !f.browser().Info().Attached { // a person's Firefox shows them its preview
			f.tab.notifyOnce(Notice{Kind: NotPrinted, Detail: f.url})
		}
	case string(intentReload):
		f.intent = intentReload
	default:
		f.intent = intentOther
	}
}

var firefoxSchemes = []string{
	"http", "https", "file", "about", "blob", "data", "javascript", "view-source", "moz-extension", "resource", "chrome", "jar",
}

// isForAnotherProgram reports whether Firefox would hand the address on, as it does mailto: and tel:.
func isForAnotherProgram(address string) bool {
	scheme, _, found := strings.Cut(address, ":")
	return found && !slices.Contains(firefoxSchemes, scheme)
}

// noteExternalLink ends the navigation, of which Firefox says no more.
func (f *Frame) noteExternalLink(address string) {
	f.navigation.ended = true
	told := f.tab
	if told.opener != nil && told.documents == 0 {
		told = told.opener
	}
	told.notifyOnce(Notice{Kind: ExternalLink, Detail: address})
}

// notifyOnce is for what a page may do over and over.
func (t *Tab) notifyOnce(n Notice) {
	if !slices.Contains(t.notices, n) {
		t.notify(n)
	}
}
