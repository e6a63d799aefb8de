//go:build integration

package tests

import (
	"bytes"
	encoding "encoding/binary"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/pierrec/lz4/v4"
)

// tracesOf lists the files of a profile whose path or bytes hold one of the parts.
func tracesOf(dir string, parts ...string) (files []string) {
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, _ fs.DirEntry, _ error) error {
		content, _ := os.ReadFile(filepath.Join(dir, name))
		for _, part := range parts {
			if strings.Contains(name, part) || bytes.Contains(content, []byte(part)) {
				files = append(files, name+": "+part)
			}
		}
		return nil
	})
	return files
}

func TestASessionLeavesNothingInTheProfile(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{"/": "page", "/store": `<script>document.cookie = "k=" + location.search.slice(1) + "; Max-Age=600"; localStorage.k = location.search</script>`})
	for name, end := range map[string]func(*server){
		"closed":         func(s *server) { s.ok("browser_close", nil) },
		"server killed":  func(s *server) { _ = s.cmd.Process.Kill(); s.awaitExit() },
		"Firefox killed": func(s *server) { s.signal(syscall.SIGKILL, isFirefox); _ = s.session.Close() },
	} {
		t.Run(name, func(t *testing.T) {
			dir, options := workProfile(t, "")
			containers := writeFile(t, filepath.Join(dir, "containers.json"), `{"version":5,"lastUserContextId":7,"identities":[
				{"userContextId":5,"public":false,"icon":"","color":"","name":"userContextIdInternal.thumbnail"},
				{"userContextId":7,"public":true,"icon":"cart","color":"red","name":"webdriver-course"},
				{"userContextId":6,"public":true,"icon":"dollar","color":"green","name":"My bank"}]}`)
			s := start(t, options...)
			s.ok("browser_open", args{"url": site.URL + "/store?of-the-user"}).lacks("copy")
			s.ok("browser_open", args{"url": site.URL + "/store?of-the-session", "session": "guest"})
			if name != "closed" {
				eventually(t, "the session's cookie was written", func() bool { return len(tracesOf(dir, "kof-the-session")) > 0 })
			}
			end(s)
			if name != "closed" {
				next := start(t, options...)
				next.ok("browser_open", nil).lacks("copy")
				next.ok("browser_close", nil)
			}
			if left := tracesOf(dir, "userContextId=8", `"userContextId":8`, `"userContextId":9`, "kof-the-session"); len(left) > 0 {
				t.Errorf("the profile keeps %q", left)
			}
			if list := readFile(t, containers); !strings.Contains(list, "My bank") || !strings.Contains(list, "webdriver-course") || len(tracesOf(dir, "kof-the-user")) == 0 {
				t.Errorf("the user's cookie or containers are gone: %s", list)
			}
		})
	}
}

func mozLZ4(t *testing.T, text string) string {
	block := make([]byte, lz4.CompressBlockBound(len(text)))
	size, err := lz4.CompressBlock([]byte(text), block, nil)
	if err != nil {
		t.Fatal(err)
	}
	return string(encoding.LittleEndian.AppendUint32([]byte("mozLz40\x00"), uint32(len(text)))) + string(block[:size])
}

func TestSessionCookiesOfAProfile(t *testing.T) {
	t.Parallel()
	site := cookieSite(t)
	saved := mozLZ4(t, `{"version":["sessionrestore",1],"windows":[],"cookies":[
		{"host":"127.0.0.1","path":"/bytes","name":"sid","value":"1","httponly":true,"sameSite":256,"originAttributes":{"userContextId":0,"partitionKey":""}},
		{"host":"127.0.0.1","path":"/","name":"who","value":"Dvořák","sameSite":1},
		{"host":"127.0.0.1","path":"/","name":"bank","value":"2","originAttributes":{"userContextId":3}}]}`)
	for name, c := range map[string]struct{ prefs, file, content, mode, sent, told string }{
		"restored at its next start":   {prefs: `user_pref("browser.startup.page", 3);`, file: "sessionstore.jsonlz4", content: saved, mode: "in-place", sent: "sid=1; who=Dvořák"},
		"of a Firefox that never quit": {file: "sessionstore-backups/recovery.jsonlz4", content: saved, mode: "copy", sent: "sid=1; who=Dvořák"},
		"ended by quitting":            {file: "sessionstore.jsonlz4", content: saved, mode: "in-place", told: "ended when Firefox quit"},
		"unreadable":                   {file: "sessionstore-backups/recovery.jsonlz4", content: saved[:40], mode: "copy", told: "could not be read"},
	} {
		t.Run(name, func(t *testing.T) {
			dir, options := workProfile(t, c.prefs)
			file := writeFile(t, filepath.Join(dir, c.file), c.content)
			s := start(t, append(options, "--toolset", "full", "--profile-mode", c.mode)...)
			if opened := s.ok("browser_open", nil).has(c.told); c.told == "" {
				opened.lacks("session cookies")
			}
			s.expectCookieSent(site, c.sent)
			s.ok("browser_close", nil)
			if readFile(t, file) != c.content || strings.Contains(strings.Join(tracesOf(dir, "Dvořák"), " "), ".sqlite") {
				t.Errorf("the profile has changed: %q", tracesOf(dir, "Dvořák"))
			}
		})
	}
}

func TestFirefoxStartsWithoutAWritableHome(t *testing.T) {
	t.Parallel()
	file := writeFile(t, filepath.Join(t.TempDir(), "file"), "")
	start(t, "HOME="+file, "XDG_CACHE_HOME=").ok("browser_open", args{"url": serve(t, pages{"/": "<title>Up</title>"}).URL}).has(`"Up"`)
	start(t, "HOME="+file, "XDG_CACHE_HOME=", "WEBDRIVER_OUTPUT_DIR="+t.TempDir(), "TMPDIR="+file).fails("browser_open", nil).has("TMPDIR", "not a directory")
}
