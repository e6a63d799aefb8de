package webdriver

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"mcp-server-webdriver/webdriver/bidi"
)

// How many downloads a page may start, until the next action on its tab.
const (
	downloadsPerAction = 10
	downloadsPerLoad   = 1 // "Your download will start shortly"
)

const downloadCheckInterval = 500 * time.Millisecond

// download is one that is under way.
type download struct {
	bidi.Download
	frame   *Frame
	refusal string // why it will not be kept
}

// downloadAllowance is what the last action on a tab lets its page download.
type downloadAllowance struct {
	action  time.Time
	isLoad  bool
	used    int
	url     string // what Navigate asked for, or where that was redirected
	request string
}

// KeepOnlyRequestedDownloads, while on, refuses every download in the tab and
// its pop-ups except that of the URL given to [Tab.Navigate].
func (t *Tab) KeepOnlyRequestedDownloads(on bool) {
	t.owner.locked(func() { t.onlyRequestedDownloads = on })
}

// allowDownloadOf starts the allowance of a navigation, whose url may be unknown.
func (t *Tab) allowDownloadOf(url string) {
	t.owner.locked(func() { t.allowance = downloadAllowance{action: t.lastUsed, isLoad: true, url: url} })
}

// follow keeps up with the redirects of the navigation that was asked for.
func (a *downloadAllowance) follow(event *bidi.NetworkEvent) {
	if a.url != "" && event.Navigation != "" && (a.request == "" || a.request == event.Request.ID) {
		a.request, a.url = event.Request.ID, event.Request.URL
	}
}

// admitDownload counts a download against the allowance, and returns why it is refused, or "".
func (t *Tab) admitDownload(url string) string {
	for t.opener != nil && t.lastUsed.IsZero() {
		t = t.opener
	}
	a := &t.allowance
	if !a.action.Equal(t.lastUsed) {
		*a = downloadAllowance{action: t.lastUsed}
	}
	asked, _, _ := strings.Cut(a.url, "#")
	url, _, _ = strings.Cut(url, "#")
	switch {
	case url == asked:
		a.url = ""
	case t.onlyRequestedDownloads:
		return "the page started it, and in read-only mode only a URL that is navigated to is saved"
	case a.used == downloadsPerAction, a.isLoad && a.used == downloadsPerLoad:
		return fmt.Sprintf("a page may start %d on loading and %d for each action; ask for this one by itself", downloadsPerLoad, downloadsPerAction)
	default:
		a.used++
	}
	return ""
}

// trackDownload runs under the browser's lock.
func (f *Frame) trackDownload(method string, event *bidi.Download) {
	t, b := f.tab, f.browser()
	if method == bidi.DownloadEnd {
		i := slices.IndexFunc(b.downloads, func(d *download) bool { return d.isEndedBy(event) })
		if i >= 0 {
			b.endDownload(b.downloads[i], event.Filepath)
		}
		return
	}
	if event.Navigation == f.navigation.id && !f.navigation.arrived {
		f.navigation.ended, f.navigation.failure, f.navigation.isDownload = true, "", true
	}
	d := &download{Download: *event, frame: f}
	b.downloads = append(b.downloads, d)
	t.lastDownload = b.tick()
	if b.inbox != nil {
		d.refusal = t.admitDownload(event.URL)
		go b.watchDownload(d)
	}
	if d.refusal == "" {
		t.downloads++
	} else {
		d.tell(DownloadRefused, d.SuggestedFilename+" ("+d.refusal+")")
	}
}

func (d *download) isEndedBy(end *bidi.Download) bool {
	if end.Filepath != "" && d.frame.browser().inbox != nil {
		return filepath.Base(end.Filepath) == d.SuggestedFilename
	}
	return end.Context == d.Context && end.URL == d.URL
}

// endDownload runs under the browser's lock. path is "" if the download failed.
func (b *Browser) endDownload(d *download, path string) {
	b.downloads = slices.DeleteFunc(b.downloads, func(other *download) bool { return other == d })
	go func() {
		path, err := b.fileDownload(d, path)
		if d.refusal != "" {
			return
		}
		b.locked(func() {
			d.frame.tab.downloads--
			if err != nil {
				d.tell(DownloadFailed, fmt.Sprintf("%s (%v)", d.URL, err))
			} else {
				d.tell(Downloaded, path)
			}
			b.announceChange()
		})
	}()
}

// fileDownload keeps or deletes what Firefox wrote.
func (b *Browser) fileDownload(d *download, path string) (string, error) {
	switch {
	case b.inbox == nil && path != "":
		return path, nil
	case b.Info().Remote:
		return "", errRemoteDownload
	case b.inbox == nil:
		return "", cmp.Or(b.inboxErr, errDownloadCancelled)
	}
	if path != "" && d.refusal == "" {
		return b.inbox.keep(d.SuggestedFilename)
	}
	defer b.inbox.discard(d.SuggestedFilename)
	if d.refusal != "" {
		return "", nil
	}
	return "", b.inbox.whyFailed()
}

// watchDownload does what BiDi cannot: it has no command to cancel a download,
// and no event for the end of one whose frame has gone.
func (b *Browser) watchDownload(d *download) {
	for underWay := true; underWay && pause(b.life, downloadCheckInterval) == nil; {
		isOver := d.frame.Removed() && len(b.inbox.parts(d.SuggestedFilename)) == 0
		path := b.inbox.find(d.SuggestedFilename)
		b.locked(func() {
			if underWay = slices.Contains(b.downloads, d); underWay && isOver {
				b.endDownload(d, path)
			}
		})
		if underWay && d.refusal != "" {
			b.inbox.empty(d.SuggestedFilename)
		}
	}
}

func (d *download) tell(kind NoticeKind, detail string) {
	t := d.frame.tab
	// A tab that a link opened only to download from closes at once.
	if t.opener != nil && t.documents == 0 {
		t = t.opener
	}
	t.notify(Notice{Kind: kind, Detail: detail})
}
