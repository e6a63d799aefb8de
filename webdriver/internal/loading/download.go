package loading

import (
	"fmt"
	"strings"
	"time"

	"mcp-server-webdriver/webdriver/bidi"
)

// How many downloads a page may start, until the next action on its tab.
const (
	downloadsPerAction = 10
	downloadsPerLoad   = 1 // "Your download will start shortly"
)

// allowance is what the last action on a tab lets its page download.
type allowance struct {
	action  time.Time
	isLoad  bool
	used    int
	url     string // what was asked for, or where that was redirected
	request string
}

// AllowDownloadOf starts the allowance of a navigation, whose url may be unknown.
func (t *Tab) AllowDownloadOf(url string) {
	t.allowance = allowance{action: t.LastUsed, isLoad: true, url: url}
}

// follow keeps up with the redirects of the navigation that was asked for.
func (a *allowance) follow(event *bidi.NetworkEvent) {
	if a.url != "" && event.Navigation != "" && (a.request == "" || a.request == event.Request.ID) {
		a.request, a.url = event.Request.ID, event.Request.URL
	}
}

// BeginDownload returns why a download is refused. If that is "", it is waited for until [Tab.EndDownload].
func (f *Frame) BeginDownload(event *bidi.Download, mayRefuse bool) (refusal string) {
	if n := &f.Navigation; event.Navigation == n.ID && !n.Arrived {
		n.ended, n.Failure, n.isDownload = true, "", true
	}
	if f.tab.lastDownload = f.tab.sequence.Next(); mayRefuse {
		refusal = f.tab.admitDownload(event.URL)
	}
	if refusal == "" {
		f.tab.downloads++
	}
	return refusal
}

// EndDownload is for a download that has been kept, or has failed.
func (t *Tab) EndDownload() { t.downloads-- }

// admitDownload counts a download against the allowance, and returns why it is refused, or "".
func (t *Tab) admitDownload(url string) string {
	for t.opener != nil && t.LastUsed.IsZero() {
		t = t.opener
	}
	a := &t.allowance
	if !a.action.Equal(t.LastUsed) {
		*a = allowance{action: t.LastUsed}
	}
	asked, _, _ := strings.Cut(a.url, "#")
	url, _, _ = strings.Cut(url, "#")
	switch {
	case url == asked:
		a.url = ""
	case t.OnlyRequestedDownloads:
		return "the page started it, and in read-only mode only a URL that is navigated to is saved"
	case a.used == downloadsPerAction, a.isLoad && a.used == downloadsPerLoad:
		return fmt.Sprintf("a page may start %d on loading and %d for each action; ask for this one by itself", downloadsPerLoad, downloadsPerAction)
	default:
		a.used++
	}
	return ""
}
