package webdriver

import (
	"archive/zip"
	"bytes"
	"context"
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"mcp-server-webdriver/webdriver/bidi"
)

// The add-on does what BiDi has no command for. It is installed for one request
// and removed again, so that nothing stays behind whatever happens to this process.

//go:embed page/dist/addon.js
var addonSource string

const (
	addonID      = "helper@mcp-server-webdriver"
	addonTimeout = 15 * time.Second

	addonManifest = `{
		"manifest_version": 2, "name": "mcp-server-webdriver", "version": "1.0",
		"browser_specific_settings": {"gecko": {"id": %q}},
		"permissions": ["tabs", "<all_urls>", %q], "background": {"scripts": ["background.js"]}}`

	awaitAddonReply = `title => new Promise(resolve => {
		const root = document.documentElement;
		new MutationObserver(() => resolve(root.dataset.reply)).observe(root, {attributeFilter: ["data-reply"]});
		document.title = title;
	})`
)

// Arrangement says what to change about some tabs. What is unset stays as it is.
type Arrangement struct {
	// Group is the title of the tab group to join, which is made if there is none.
	Group   string `json:"group,omitempty"`
	Ungroup bool   `json:"ungroup,omitempty"`
	// Color is the group's: blue, cyan, grey, green, orange, pink, purple, red or yellow.
	Color  string `json:"color,omitempty"`
	Pinned *bool  `json:"pinned,omitempty"`
	// Index is the first tab's place in its window, from 0. The others follow it.
	Index *int `json:"index,omitempty"`
}

// Place is where a tab is in its window.
type Place struct {
	Index  int    `json:"index"`
	Pinned bool   `json:"pinned"`
	Group  string `json:"group,omitempty"`
	Color  string `json:"color,omitempty"`
}

// UnloadedTab is a tab that Firefox has restored but not loaded, which WebDriver cannot see.
type UnloadedTab struct {
	ID         UnloadedID
	URL, Title string
	LastUsed   time.Time
	Place
}

// UnloadedID names an [UnloadedTab] until that is loaded or Firefox quits.
type UnloadedID int

// Arrangeable is a [*Tab] or an [UnloadedID].
type Arrangeable interface {
	// Name is "t1" or "u1".
	Name() string
	arrangeable()
}

// Name implements [Arrangeable].
func (id UnloadedID) Name() string { return fmt.Sprintf("u%d", int(id)) }
func (UnloadedID) arrangeable()    {}
func (*Tab) arrangeable()          {}

// UnloadedTabs lists them, in the order of their windows' strips.
func (b *Browser) UnloadedTabs(ctx context.Context) (tabs []UnloadedTab, err error) {
	b.addonUse.Lock()
	defer b.addonUse.Unlock()
	err = b.askAddon(ctx, "tabGroups", bidi.Params{}, &tabs)
	return tabs, err
}

// ArrangeTabs groups, pins and moves tabs, and returns where each is then. That
// may not be where it was asked to go: pinned tabs come first, and a group stays together.
func (b *Browser) ArrangeTabs(ctx context.Context, tabs []Arrangeable, a Arrangement) (places []Place, err error) {
	switch {
	case len(tabs) == 0:
		return nil, failure(ErrInvalid, "Name at least one tab")
	case a.Group != "" && (a.Ungroup || a.Pinned != nil && *a.Pinned):
		return nil, failure(ErrInvalid, "A tab that joins a group cannot also be pinned or ungrouped")
	case a.Color != "" && a.Group == "":
		return nil, failure(ErrInvalid, "A color belongs to a group: name the group too")
	}
	b.addonUse.Lock()
	defer b.addonUse.Unlock()
	request := struct {
		Arrangement
		Tabs []tabAddress `json:"tabs"`
	}{Arrangement: a}
	if request.Tabs, err = b.addressesOf(ctx, tabs); err != nil {
		return nil, err
	}
	err = b.askAddon(ctx, "tabGroups", bidi.Params{"arrange": request}, &places)
	return places, err
}

// tabAddress is the TabAddress of page/addon.entry.ts.
type tabAddress struct {
	ID  UnloadedID `json:"id,omitempty"`
	URL string     `json:"url"`
	Nth int        `json:"nth"`
	Of  int        `json:"of"`
}

// addressesOf counts on Firefox listing tabs in the order of their strips, as it does for add-ons.
func (b *Browser) addressesOf(ctx context.Context, tabs []Arrangeable) ([]tabAddress, error) {
	var tree struct{ Contexts []bidi.ContextInfo }
	if err := b.Command(ctx, "browsingContext.getTree", bidi.Params{"maxDepth": 0}, &tree); err != nil {
		return nil, err
	}
	byURL, urls := map[string][]string{}, map[string]string{}
	for _, info := range tree.Contexts {
		byURL[info.URL], urls[info.Context] = append(byURL[info.URL], info.Context), info.URL
	}
	addresses := make([]tabAddress, len(tabs))
	for i, named := range tabs {
		tab, loaded := named.(*Tab)
		if !loaded {
			addresses[i].ID = named.(UnloadedID)
			continue
		}
		url, open := urls[tab.id]
		if !open {
			return nil, failure(ErrTabClosed, "Tab %s has closed", tab.name)
		}
		addresses[i] = tabAddress{URL: url, Nth: slices.Index(byURL[url], tab.id), Of: len(byURL[url])}
	}
	return addresses, nil
}

// Visit is a page in the profile's history.
type Visit struct {
	URL   string    `json:"url"`
	Title string    `json:"title"`
	Last  time.Time `json:"last_visit"`
	Count int       `json:"visits"`
}

// History returns up to limit pages, the latest first, whose URL or title has every word of query.
func (b *Browser) History(ctx context.Context, query string, since time.Time, limit int) ([]Visit, error) {
	b.addonUse.Lock()
	defer b.addonUse.Unlock()
	var items []struct {
		URL, Title    string
		LastVisitTime float64
		VisitCount    int
	}
	search := bidi.Params{"text": query, "startTime": max(since.UnixMilli(), 0), "maxResults": limit}
	err := b.askAddon(ctx, "history", bidi.Params{"history": search}, &items)
	visits := make([]Visit, len(items))
	for i, item := range items {
		visits[i] = Visit{item.URL, item.Title, time.UnixMilli(int64(item.LastVisitTime)).UTC(), item.VisitCount}
	}
	return visits, err
}

func (b *Browser) removeFromHistory(ctx context.Context, urls []string) error {
	b.addonUse.Lock()
	defer b.addonUse.Unlock()
	return b.askAddon(ctx, "history", bidi.Params{"forget": urls}, nil)
}

// askAddon has the answer put into a blank tab, where no page can read or forge it.
func (b *Browser) askAddon(caller context.Context, permission string, request bidi.Params, result any) (err error) {
	// Once begun, it goes on to its clean-up, even if the caller has given up.
	tidy := context.WithoutCancel(caller)
	ctx, cancel := context.WithTimeoutCause(tidy, addonTimeout, failure(ErrTimeout, "Timeout after %s: Firefox's add-on did not answer", addonTimeout))
	defer cancel()
	var mailbox bidi.ContextInfo
	if err := b.Command(ctx, "browsingContext.create", bidi.Params{"type": "tab", "background": true}, &mailbox); err != nil {
		return err
	}
	b.locked(func() { b.hide(mailbox.Context) })
	defer func() {
		err = errors.Join(err, b.Command(tidy, "browsingContext.close", bidi.Params{"context": mailbox.Context}, nil))
		if info := b.Info(); !info.Remote && info.ProfileDir != "" {
			// Firefox makes this empty folder as it removes an add-on.
			_ = os.Remove(filepath.Join(info.ProfileDir, "browser-extension-data", addonID))
		}
	}()
	title := rand.Text()
	request["mailbox"] = title
	archive, err := addonArchive(permission, request)
	if err != nil {
		return err
	}
	// The mailbox opens in the window last used, which may be a private one.
	installation := bidi.Params{"extensionData": bidi.Params{"type": "base64", "value": archive}, "moz:allowPrivateBrowsing": true}
	if err := b.Command(ctx, "webExtension.install", installation, nil); err != nil {
		return err
	}
	defer func() {
		err = errors.Join(err, b.Command(tidy, "webExtension.uninstall", bidi.Params{"extension": addonID}, nil))
	}()
	var evaluated struct{ Result bidi.RemoteValue }
	if err := b.Command(ctx, "script.callFunction", bidi.Params{
		"functionDeclaration": awaitAddonReply, "arguments": []any{bidi.Text(title)}, "target": bidi.Params{"context": mailbox.Context}, "awaitPromise": true,
	}, &evaluated); err != nil {
		return err
	}
	reply := struct {
		Result any
		Error  string
	}{Result: result}
	if err := json.Unmarshal([]byte(evaluated.Result.Text()), &reply); err != nil || reply.Error == "" {
		return err
	}
	return failure(ErrInvalid, "Firefox could not do that").showing(reply.Error)
}

// hide forgets a tab that has just opened, and frees its name.
func (b *Browser) hide(context string) {
	if frame := b.frames[context]; frame != nil {
		if frame.tab.name == tabName(b.tabCount) {
			b.tabCount--
		}
		frame.remove()
	}
}

func addonArchive(permission string, request bidi.Params) ([]byte, error) {
	literal, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	var archive bytes.Buffer
	files := zip.NewWriter(&archive)
	for name, content := range map[string]string{
		"manifest.json": fmt.Sprintf(addonManifest, addonID, permission),
		"background.js": fmt.Sprintf("%s\nexported.answer(%s)", addonSource, literal),
	} {
		file, err := files.Create(name)
		if err == nil {
			_, err = file.Write([]byte(content))
		}
		if err != nil {
			return nil, err
		}
	}
	err = files.Close()
	return archive.Bytes(), err
}
