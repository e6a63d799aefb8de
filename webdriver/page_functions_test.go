package webdriver

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// packagesWithPageCode keep it in a directory named page.
var packagesWithPageCode = []string{".", "../devtools"}

// matchesIn gives the groups of each match of pattern in the files that glob names.
func matchesIn(t *testing.T, glob, pattern string) (groups [][]string) {
	t.Helper()
	paths, _ := filepath.Glob(glob)
	if len(paths) == 0 {
		t.Fatalf("there is no %s", glob)
	}
	for _, path := range paths {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(string(text), -1) {
			groups = append(groups, match[1:])
		}
	}
	return groups
}

func TestPageFunctionsAreDeclaredOnceAndExported(t *testing.T) {
	for _, dir := range packagesWithPageCode {
		declared := map[string]bool{}
		declarations := matchesIn(t, dir+"/*.go", `\b(core|\w+Script)\.(?:Query|Effect|Step)\("(\w+)"\)`)
		if len(declarations) == 0 {
			t.Errorf("%s declares no page function", dir)
		}
		for _, declaration := range declarations {
			// closedRootsScript is made from closed-roots.js.
			bundle := strings.ToLower(regexp.MustCompile(`[A-Z]`).ReplaceAllString(strings.TrimSuffix(declaration[0], "Script"), "-$0")) + ".js"
			name := declaration[1]
			if declared[bundle+name] {
				t.Errorf("%s of %s is declared twice", name, bundle)
			}
			declared[bundle+name] = true
			// esbuild lists a bundle's exports as getters, in the first such object.
			exports := matchesIn(t, dir+"/page/dist/"+bundle, `\{((?:\w+:\(\)=>[\w$]+,?)+)\}`)[0][0]
			if !slices.ContainsFunc(strings.Split(exports, ","), func(getter string) bool { return strings.HasPrefix(getter, name+":") }) {
				t.Errorf("%s does not export %s", bundle, name)
			}
		}
	}
}

func TestPageCodeHasNoImportCycle(t *testing.T) {
	checked := map[string]bool{}
	var follow func(file string, importers []string)
	follow = func(file string, importers []string) {
		if i := slices.Index(importers, file); i >= 0 {
			t.Fatalf("import cycle: %s", strings.Join(append(importers[i:], file), " imports "))
		}
		if checked[file] {
			return
		}
		for _, imported := range matchesIn(t, file, `(?:from|import) "(\.[^"]+)";`) {
			follow(filepath.Join(filepath.Dir(file), imported[0]+".ts"), append(importers, file))
		}
		checked[file] = true
	}
	for _, dir := range packagesWithPageCode {
		files, _ := filepath.Glob(dir + "/page/*.ts")
		for _, file := range files {
			follow(file, nil)
		}
	}
	if len(checked) == 0 {
		t.Error("no page code was found")
	}
}
