//go:build integration

package tests

import (
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const floodScript = `<script>function flood(count) { for (let i = 0; i < count; i++)
	Object.assign(document.createElement('a'), {href: URL.createObjectURL(new Blob(['x'])), download: 'flood' + i + '.txt'}).click() }</script>`

func attachment(name, body string) http.HandlerFunc {
	return respond(200, "application/octet-stream", body, "Content-Disposition", "attachment; filename="+name)
}

// filesBelow lists the names of all files, hidden ones too.
func filesBelow(dir string) (names []string) {
	_ = filepath.WalkDir(dir, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			names = append(names, entry.Name())
		}
		return nil
	})
	return names
}

// awaitNotice adds to a reply what is told later, until it has the text.
func (s *server) awaitNotice(r reply, text string) reply {
	s.t.Helper()
	eventually(s.t, "a reply said "+text, func() bool {
		r.text += "\n" + s.ok("browser_wait", args{"condition": "idle"}).text
		return strings.Contains(r.text, text)
	})
	return r
}

func TestReadOnlyKeepsOnlyTheDownloadThatWasNavigatedTo(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{
		"/":    floodScript + `<iframe src=/unasked></iframe><script>flood(30)</script>`,
		"/hop": redirect("/report"), "/report": attachment("report.csv", "a,b"), "/unasked": attachment("unasked.csv", "c,d"),
	})
	s := start(t)
	s.awaitNotice(s.ok("browser_open", args{"url": site.URL}), "download refused").lacks("downloaded:")
	for _, address := range []string{"/hop#part", "/report", "/report"} {
		path := s.awaitNotice(s.ok("browser_navigate", args{"url": address}), "downloaded: ").match(`downloaded: (.*)`)
		if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 || readFile(t, path) != "a,b" {
			t.Errorf("%s: %v, %v", path, info, err)
		}
	}
	eventually(t, "only the reports were left", func() bool {
		return slices.Equal(filesBelow(s.output), []string{"report(1).csv", "report(2).csv", "report.csv"})
	})
}

func TestAFloodOfDownloadsIsBounded(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{"/": floodScript + `<button onclick="flood(14)">All</button><script>flood(4)</script>`})
	s := start(t, writable)
	s.awaitNotice(s.ok("browser_open", args{"url": site.URL}), "download refused")
	eventually(t, "the page load kept one", func() bool { return len(filesBelow(s.output)) == 1 })
	s.awaitNotice(s.click("button"), "download refused")
	eventually(t, "the click kept ten", func() bool { return len(filesBelow(s.output)) == 11 })
	s.ok("browser_close", nil)
	if left, _ := os.ReadDir(filepath.Join(s.output, "downloads")); len(left) != 11 {
		t.Errorf("left: %v", left)
	}
}

func TestADownloadThatBreaksOffLeavesNothing(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{"/": "Home", "/cut": func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Length", "9000000")
		attachment("cut.tar.gz", strings.Repeat("x", 1<<20))(w, r)
	}})
	s := start(t)
	s.ok("browser_open", args{"url": site.URL})
	s.awaitNotice(s.call("browser_navigate", args{"url": "/cut"}), "download failed").has("broke off")
	if left := filesBelow(s.output); left != nil {
		t.Errorf("left: %q", left)
	}
}

func TestADownloadOutlastsItsTab(t *testing.T) {
	t.Parallel()
	closed := make(chan struct{})
	site := serve(t, pages{"/": "Home", "/slow": func(w http.ResponseWriter, r *http.Request) {
		attachment("slow.bin", strings.Repeat("x", 4096))(w, r)
		w.(http.Flusher).Flush()
		<-closed
	}})
	s := start(t)
	s.ok("browser_open", args{"url": site.URL})
	s.ok("browser_open", args{"url": site.URL, "new_tab": true})
	s.ok("browser_navigate", args{"url": "/slow"}).has("a download")
	s.ok("browser_close", args{"tab": "t2"})
	close(closed)
	eventually(t, "the file was saved", func() bool {
		info, err := os.Stat(filepath.Join(s.output, "downloads", "slow.bin"))
		return err == nil && info.Size() == 4096
	})
}
