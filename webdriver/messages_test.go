package webdriver

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

// The server adds such advice by the error's kind, since a program that uses the library has neither.
func TestTheLibraryNamesNoToolOrFlagOfTheServer(t *testing.T) {
	root := os.DirFS("..")
	words := func(doc, pattern string) (found []string) {
		text, err := fs.ReadFile(root, doc)
		if found = regexp.MustCompile(pattern).FindAllString(string(text), -1); len(found) < 10 {
			t.Fatalf("%s has only %q: %v", doc, found, err)
		}
		return found
	}
	tools, flags := words("docs/tools.md", `\b(browser|devtools)_[a-z_]+`), words("docs/settings.md", `--[a-z][a-z-]+`)
	// A flag that opens a string is an argument for Firefox or geckodriver.
	named := regexp.MustCompile(`(?m)^.*[^"](\b(` + strings.Join(tools, "|") + ")|" + strings.Join(flags, "|") + `)([^\w-].*)?$`)
	for _, dir := range []string{"webdriver", "devtools"} {
		err := fs.WalkDir(root, dir, func(name string, _ fs.DirEntry, err error) error {
			if ext := path.Ext(name); err != nil || ext != ".go" && ext != ".ts" || strings.HasSuffix(name, "_test.go") {
				return err
			}
			source, err := fs.ReadFile(root, name)
			for _, line := range named.FindAll(source, -1) {
				t.Errorf("%s: %s", name, line)
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}
