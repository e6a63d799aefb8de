//go:build integration

package tests

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

type tabPlace struct {
	Tab, Group, Color string
	Index             int
	Pinned            bool
}

func (s *server) arranged(change args, wanted ...tabPlace) {
	s.t.Helper()
	if places := decoded[[]tabPlace](s.ok("browser_arrange_tabs", change)); !slices.Equal(places, wanted) {
		s.t.Errorf("%v gave %+v, want %+v", change, places, wanted)
	}
}

func TestArrangeTabsAndSearchHistory(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{"/tea": "<title>Green tea</title>", "/cake": `<title>Cake "); alert(1) //</title>`})
	s := start(t, writable, "--toolset", "full", "--allow-history", "--allow-dir", ".")
	s.ok("browser_open", args{"url": site.URL + "/tea?token=s3cr3t-t0ken"})
	for range 3 {
		s.ok("browser_open", args{"url": site.URL + "/cake", "new_tab": true})
	}

	const title = `Food "); throw 1 //`
	s.arranged(args{"tabs": "t3", "pinned": true}, tabPlace{Tab: "t3", Pinned: true})
	s.arranged(args{"tabs": "t4,t2", "index": 1}, tabPlace{Tab: "t4", Index: 1}, tabPlace{Tab: "t2", Index: 2})
	s.arranged(args{"tabs": "t2", "group": title, "color": "green"}, tabPlace{Tab: "t2", Index: 2, Group: title, Color: "green"})
	s.arranged(args{"tabs": "t1", "group": title}, tabPlace{Tab: "t1", Index: 3, Group: title, Color: "green"})
	s.arranged(args{"tabs": "t1", "ungroup": true}, tabPlace{Tab: "t1", Index: 3})
	s.arranged(args{"tabs": "t3, t4"}, tabPlace{Tab: "t3", Pinned: true}, tabPlace{Tab: "t4", Index: 1})
	s.fails("browser_arrange_tabs", args{"tabs": "t9", "index": 0}).has("There is no tab")
	s.fails("browser_arrange_tabs", args{"tabs": "t1", "color": "red"}).has("name the group")
	s.fails("browser_arrange_tabs", args{"tabs": "t1", "group": "a", "pinned": true}).has("cannot also be pinned")
	s.ok("browser_open", args{"url": "file://" + writeFile(t, filepath.Join(s.dir, "local.html"), "local"), "new_tab": true}).has("tab t5")
	if tabs := s.listedTabs(); len(tabs) != 5 {
		t.Errorf("the tabs are %+v", tabs)
	}

	eventually(t, "the visits were stored", func() bool {
		return strings.Contains(s.ok("browser_history", args{"query": "green"}).text, "Green tea")
	})
	s.ok("browser_history", args{"query": "green"}).has(`"visits":1`, "untrusted").lacks("/cake", "s3cr3t")
	s.ok("browser_history", nil).has("/tea", "/cake").lacks("local.html")
	s.ok("browser_history", args{"query": "127.0.0.1", "limit": 1}).has("/cake").lacks("/tea")
	s.ok("browser_history", args{"since": time.Now().Add(time.Hour).Format(time.RFC3339)}).lacks("/cake")

	profile := s.profileInUse()
	eventually(t, "the profile had no trace of the add-on", func() bool { return !mentionsAddon(profile) })
}

func TestABadSinceStartsNoBrowser(t *testing.T) {
	s := start(t, "--toolset", "full", "--allow-history")
	s.fails("browser_history", args{"since": "yesterday"}).has("ISO 8601")
	s.ok("browser_status", nil).has(`"session_active":false`)
}

func mentionsAddon(profile string) (found bool) {
	_ = filepath.WalkDir(profile, func(path string, _ fs.DirEntry, _ error) error {
		if kind := filepath.Ext(path); kind == ".js" || kind == ".json" {
			content, _ := os.ReadFile(path)
			found = found || strings.Contains(string(content), "helper@mcp-server-webdriver")
		}
		found = found || strings.HasSuffix(path, ".xpi") || strings.Contains(path, "helper@")
		return nil
	})
	return found
}

func TestHistoryNeedsItsFlag(t *testing.T) {
	t.Parallel()
	s := start(t, "--toolset", "full")
	s.fails("browser_history", nil).has("--allow-history")
	s.fails("browser_arrange_tabs", args{"tabs": "t1"}).has("read-only")
}
