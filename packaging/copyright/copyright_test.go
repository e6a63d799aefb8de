package main

import (
	"os"
	"regexp"
	"slices"
	"testing"
)

// A published version never changes, so its paragraph stays true for as long
// as the version is the one in use.
func TestDebianCopyrightCoversWhatIsShipped(t *testing.T) {
	shipped, err := components("../..")
	if err != nil {
		t.Fatal(err)
	}
	text, err := os.ReadFile("../../debian/copyright")
	if err != nil {
		t.Fatal(err)
	}
	var listed []string
	for _, match := range regexp.MustCompile(`(?m)^Files: \w.*\nComment: (.*)`).FindAllStringSubmatch(string(text), -1) {
		listed = append(listed, match[1])
	}
	for _, c := range shipped {
		if i := slices.Index(listed, c.release); i >= 0 {
			listed = slices.Delete(listed, i, i+1)
		} else {
			t.Errorf("debian/copyright lacks %s; run make copyright", c.release)
		}
	}
	for _, release := range listed {
		t.Errorf("debian/copyright still has %s; run make copyright", release)
	}
}
