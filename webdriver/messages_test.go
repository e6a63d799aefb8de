package webdriver

import (
	"io/fs"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode"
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
	servers := append(words("docs/tools.md", `\b(browser|devtools)_[a-z_]+`), words("docs/settings.md", `--[a-z][a-z-]+`)...)
	// A quote stays on its word: a flag that opens a string is an argument for Firefox or geckodriver.
	endsWord := func(r rune) bool { return !unicode.IsLetter(r) && !strings.ContainsRune(`_-"`, r) }
	for _, dir := range []string{"webdriver", "devtools"} {
		err := fs.WalkDir(root, dir, func(name string, _ fs.DirEntry, err error) error {
			if ext := path.Ext(name); err != nil || ext != ".go" && ext != ".ts" || strings.HasSuffix(name, "_test.go") {
				return err
			}
			source, err := fs.ReadFile(root, name)
			for word := range strings.FieldsFuncSeq(string(source), endsWord) {
				if slices.Contains(servers, strings.TrimRight(word, `"`)) || strings.Contains(word, "_") && slices.Contains(servers, strings.Trim(word, `"`)) {
					t.Errorf("%s names %s", name, word)
				}
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
}
