package policy

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/adrg/xdg"
)

// makeTree creates files, and symbolic links written "link -> target", in a new
// directory. Its home, tmp and work folders become the process's own.
func makeTree(t *testing.T, entries ...string) string {
	t.Helper()
	root := followLinks(t.TempDir())
	for _, entry := range append(entries, "home/notes.txt", "tmp/scratch.txt", "work/photo.png") {
		name, target, isLink := strings.Cut(entry, " -> ")
		path := filepath.Join(root, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		if isLink {
			must(t, os.Symlink(filepath.Join(root, target), path))
		} else {
			must(t, os.WriteFile(path, []byte(name), 0o600))
		}
	}
	t.Setenv("HOME", root+"/home")
	t.Setenv("TMPDIR", root+"/tmp")
	t.Chdir(root + "/work")
	return root
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestUploads(t *testing.T) {
	root := makeTree(t, "out/shot.png", "out-old/x", "home/docs/cv.pdf", "home/docs/.env", "home/.shared/a.txt", "work/.git/config", "work/token",
		"work/copy/prefs.js", "work/copy/key4.db", "work/copy/storage/x", "work/app/prefs.js", "work/late/x",
		"work/escape -> home", "work/env -> home/docs/.env", "work/alias -> work/photo.png", "work/token-link -> work/token")
	must(t, os.Link("token", "token-hard"))
	p := newPolicy(t, Config{OutputDir: root + "/out", AllowDirs: []string{"~/docs", "~/.shared"}, Protected: []string{"token", ""}})
	p.started = time.Time{}
	p.ProtectPath(root + "/work/late")

	for path, want := range map[string]string{
		"shot.png": "out/shot.png", "photo.png": "work/photo.png", "alias": "work/photo.png", root + "/tmp/scratch.txt": "tmp/scratch.txt",
		"~/docs/cv.pdf": "home/docs/cv.pdf", "~/.shared/a.txt": "home/.shared/a.txt", "app/prefs.js": "work/app/prefs.js",
	} {
		if got, err := p.CheckUpload(path); got != filepath.Join(root, want) {
			t.Errorf("%s: got %q, %v", path, got, err)
		}
	}
	for want, paths := range map[string][]string{
		ruleUpload:    {"../home/notes.txt", "~/notes.txt", "~/absent", "escape/notes.txt", "escape/absent", root + "/out-old/x"},
		ruleDotFile:   {".git/config", "~/docs/.env", "env"},
		ruleProtected: {"token", "token-link", "token-hard", "copy/key4.db", "copy/storage/x", "late/x"},
		ruleOddPath:   {"", "photo.png\x00.txt", strings.Repeat("a/", 3000)},
	} {
		for _, path := range paths {
			if _, err := p.CheckUpload(path); ruleOf(err) != want {
				t.Errorf("%.40q: got %v, want %s", path, err, want)
			}
		}
	}
	if _, err := p.CheckUpload("absent"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing file gave %v", err)
	}
	if _, err := p.CheckUpload("app"); !strings.Contains(ruleOf(err), "not a regular file") {
		t.Errorf("a folder gave %v", err)
	}
	for _, dir := range []string{root + "/home", root, "/"} {
		t.Chdir(dir)
		if _, err := p.CheckUpload("~/notes.txt"); ruleOf(err) != ruleUpload {
			t.Errorf("working in %s: got %v", dir, err)
		}
	}
}

func TestFileURLs(t *testing.T) {
	root := makeTree(t, "site/a b.html", "site/.env", "site/auth", "site-old/x", "site/escape -> home")
	p := newPolicy(t, Config{AllowDirs: []string{root + "/site"}, Protected: []string{root + "/site/auth"}})
	site := "file://" + root + "/site"
	expectRule(t, p, "", site, site+"/", site+"/a%20b.html?x=../../y#z", site+"/absent.html", "file://localhost"+root+"/site/x/../a b.html")
	expectRule(t, p, ruleFileURL, site+"/../home/notes.txt", site+"/%2e%2E/home/notes.txt", site+`\..\home`, site+"/.\t./home", site+"-old/x",
		site+"/escape/notes.txt", "file://"+root+"/work/photo.png")
	expectRule(t, p, ruleFilePath, "file://server"+root+"/site", "file:site", site+"/x%2f..%2fy", site+"//../x", site+"/%00", "file:///"+root+"/site")
	expectRule(t, p, ruleDotFile, site+"/%2eenv")
	expectRule(t, p, ruleProtected, site+"/auth")
}

func TestSaveWritesPrivateFilesAndReplacesOnlyItsOwn(t *testing.T) {
	root := makeTree(t)
	p := newPolicy(t, Config{OutputDir: root + "/out"})
	must(t, p.CheckSave("shots/a.png"))
	if exists(root + "/out") {
		t.Error("the output directory was made before it was needed")
	}
	path, err := p.Save("shots/a.png", []byte("one"))
	must(t, err)
	for name, want := range map[string]fs.FileMode{"/out": 0o700, "/out/shots": 0o700, "/out/shots/a.png": 0o600} {
		if info, err := os.Stat(root + name); err != nil || info.Mode().Perm() != want {
			t.Errorf("%s: %v, %v", name, info, err)
		}
	}

	nextRun, err := New(Config{OutputDir: root + "/out"})
	must(t, err)
	_, err = nextRun.Save(path, []byte("two"))
	must(t, err)
	expectContent(t, path, "two")

	must(t, os.WriteFile(path, []byte("own"), 0o600))
	if _, err := p.Save(path, []byte("three")); ruleOf(err) != ruleNotOurs {
		t.Errorf("saving over an edited file gave %v", err)
	}
	expectContent(t, path, "own")
}

func expectContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); string(got) != want {
		t.Errorf("%s holds %q, %v; want %q", path, got, err, want)
	}
}

func TestSaveRefusals(t *testing.T) {
	root := makeTree(t, "out/theirs.txt", "out/.git/config", "out/sub/x", "out-old/x", "out/escape -> home", "out/dangling -> home/new",
		"out/dangling-dir -> home/absent", "out/git -> out/.git", "out/downloads -> home")
	p := newPolicy(t, Config{OutputDir: root + "/out", Protected: []string{root + "/out/audit.log"}})
	for want, paths := range map[string][]string{
		"--output-dir":  {"../x", "a/../../x", root + "/out-old/y", "/x", "~/x", "escape/x", "escape/notes.txt"},
		ruleNotOurs:     {"theirs.txt", "sub", "dangling"},
		ruleSaveDotFile: {".bashrc", ".git/hooks/pre-commit", "git/hooks/pre-commit"},
		ruleProtected:   {"audit.log"},
		ruleOddPath:     {"", " ", ".", "new/", "a\nb"},
		"another name":  {"theirs.txt/x", strings.Repeat("n", 300)},
	} {
		for _, path := range paths {
			_, err := p.Save(path, nil)
			if got := ruleOf(err); !strings.Contains(got, want) || got != ruleOf(p.CheckSave(path)) {
				t.Errorf("%q: got %v, want %s", path, err, want)
			}
		}
	}
	if _, err := p.Save("dangling-dir/x", nil); err == nil {
		t.Error("saved through a dangling link")
	}
	if _, err := p.DownloadDir(); err == nil {
		t.Error("downloads may follow a link out of the output directory")
	}
	if entries, _ := os.ReadDir(root + "/home"); len(entries) != 1 {
		t.Errorf("the home directory now holds %v", entries)
	}
}

func TestDownloadsCanBeUploadedFromTheDefaultOutputDirectory(t *testing.T) {
	root := makeTree(t)
	xdg.StateHome = root + "/home/.local/state"
	p, err := New(Config{})
	must(t, err)
	dir, err := p.DownloadDir()
	must(t, err)
	must(t, os.WriteFile(dir+"/report.csv", nil, 0o600))
	if got, err := p.CheckUpload("downloads/report.csv"); got != xdg.StateHome+"/mcp-server-webdriver/output/downloads/report.csv" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestSavedLogins(t *testing.T) {
	root := makeTree(t, "work/auth.json")
	p := newPolicy(t, Config{AllowDirs: []string{filepath.Dir(root)}})
	path, err := p.SaveState("admin", []byte("cookies"))
	must(t, err)
	for name, want := range map[string]string{"admin": "cookies", path: "cookies", "auth.json": "work/auth.json", root + "/work/auth.json": "work/auth.json"} {
		if got, err := p.LoadState(name); string(got) != want {
			t.Errorf("%s: got %q, %v", name, got, err)
		}
	}
	if _, err := p.CheckUpload(path); ruleOf(err) != ruleProtected {
		t.Errorf("uploading a saved login gave %v", err)
	}
	expectRule(t, p, ruleProtected, "file://"+path)
	if _, err := p.LoadState("guest"); !strings.Contains(ruleOf(err), `["admin"]`) {
		t.Errorf("an unknown name gave %v", err)
	}
	if _, err := p.LoadState("/elsewhere/auth.json"); ruleOf(err) != ruleUpload {
		t.Errorf("a path outside gave %v", err)
	}
	for _, name := range []string{"", "../x", "a/b", ".x", `a\b`} {
		if _, err := p.SaveState(name, nil); ruleOf(err) != ruleStateName {
			t.Errorf("%q: got %v", name, err)
		}
	}
}
