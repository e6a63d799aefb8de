//go:build integration

package tests

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAllowDirAdmitsOnlyItsOwnFiles(t *testing.T) {
	t.Parallel()
	root := t.TempDir()
	secret := writeFile(t, filepath.Join(root, "site-private", "secret.txt"), "classified")
	page := writeFile(t, filepath.Join(root, "site", "index.html"), `<p>Local page <a href="../site-private/secret.txt">Out</a>`)
	framing := writeFile(t, filepath.Join(root, "site", "framing.html"), `<p>Framing<iframe src="../site-private/secret.txt"></iframe>`)
	if err := os.Symlink(secret, filepath.Join(root, "site", "link.txt")); err != nil {
		t.Fatal(err)
	}
	s := start(t, writable, "--allow-dir", filepath.Dir(page))
	for _, path := range []string{secret, root + "/site/../site-private/secret.txt", root + "/site/link.txt"} {
		s.fails("browser_navigate", args{"url": "file://" + path}).has("Refused")
	}
	s.ok("browser_navigate", args{"url": "file://" + framing})
	s.snapshot().has("Framing").lacks("classified")
	s.fails("browser_screenshot", nil).has("Refused")
	s.ok("browser_navigate", args{"url": "file://" + page})
	s.click("a").has("Refused")
	for _, tool := range []string{"browser_snapshot", "browser_get_source", "browser_screenshot"} {
		s.fails(tool, nil).lacks("classified")
	}
	s.fails("browser_execute_js", args{"script": "return document.body.innerText"})
}

func TestFilesAreConfined(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<input type=file>`)
	theirs := writeFile(t, filepath.Join(s.output, "theirs.png"), "the user's")
	outside := t.TempDir()
	if err := os.Symlink(outside, filepath.Join(s.output, "way-out")); err != nil {
		t.Fatal(err)
	}
	for _, path := range []string{"../up.png", s.output + "-sibling/a.png", "way-out/a.png", filepath.Join(outside, "a.png")} {
		s.fails("browser_screenshot", args{"save_path": path}).has("--output-dir")
	}
	s.fails("browser_screenshot", args{"save_path": theirs})
	s.ok("browser_screenshot", args{"save_path": "ours.png"})
	s.ok("browser_screenshot", args{"save_path": "ours.png"})
	if written, _ := os.ReadDir(outside); len(written) > 0 || readFile(t, theirs) != "the user's" {
		t.Errorf("written outside: %v", written)
	}

	elsewhere := writeFile(t, filepath.Join(outside, "notes.txt"), "private")
	s.fails("browser_upload_file", args{"selector": "input", "path": elsewhere}).has("--allow-dir")
	s.fails("browser_upload_file", args{"selector": "input", "path": filepath.Join(s.output, "way-out", "notes.txt")}).has("Refused")
	s.fails("browser_upload_file", args{"selector": "input", "path": s.scratchFile(".env", "KEY=1")}).has("Refused")
	s.expect("document.querySelector('input').files.length", "0")
}

func TestUploadThroughAButton(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<button id=pick onclick="Object.assign(document.createElement('input'), {type: 'file',
		onchange() { out.textContent = 'Got ' + this.files[0].name }}).click()">Attach</button><button id=other>Other</button><p id=out>`)
	file := s.scratchFile("cv.txt", "text")
	s.ok("browser_upload_file", args{"selector": "#pick", "path": file}).has("+ Got cv.txt")
	s.fails("browser_upload_file", args{"selector": "#other", "path": file}).has("no file picker")
}

func TestAnOutputDirectoryThatTakesNothing(t *testing.T) {
	t.Parallel()
	if _, err := os.Stat("/dev/full"); err != nil {
		t.Fatal(err)
	}
	s := start(t, "--output-dir", "/dev/full/output", "--audit-log", "/dev/full")
	s.ok("browser_open", args{"url": serve(t, pages{"/": "Alive"}).URL}).has("could not be written to the audit log")
	s.fails("browser_screenshot", args{"save_path": "a.png"}).has("/dev/full")
	s.ok("browser_screenshot", nil)
}
