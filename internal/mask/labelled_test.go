package mask

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

var (
	fillerMark = regexp.MustCompile(`‹([aAx])(\d+)›`)
	fillers    = map[string]string{"a": "FaKe0nOt7ReaL4", "A": "FAKE2NOT7REAL4", "x": "0bad1dea5face7"}
	secretMark = regexp.MustCompile(`(?s)«(.*?)»`)
)

// labelledLines reads the files that testdata/labelled/README.md describes.
func labelledLines(t *testing.T, label string) (lines []string) {
	paths, _ := filepath.Glob("testdata/labelled/" + label + "-*.txt")
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(content)) {
			lines = append(lines, fill(strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "⏎", "\n")))
		}
	}
	if len(lines) < 200 {
		t.Fatalf("there are only %d %s lines", len(lines), label)
	}
	return lines
}

func fill(line string) string {
	return fillerMark.ReplaceAllStringFunc(line, func(mark string) string {
		parts := fillerMark.FindStringSubmatch(mark)
		length, _ := strconv.Atoi(parts[2])
		return strings.Repeat(fillers[parts[1]], length)[:length]
	})
}

// shownPart returns a piece of a marked secret that masking has left.
func shownPart(marked, masked string) string {
	const telling = 4
	around := secretMark.ReplaceAllString(marked, Hidden)
	for _, match := range secretMark.FindAllStringSubmatch(marked, -1) {
		secret := match[1]
		for i := range max(1, len(secret)-telling+1) {
			if part := secret[i:min(len(secret), i+telling)]; strings.Count(masked, part) > strings.Count(around, part) {
				return part
			}
		}
	}
	return ""
}

func TestNoLabelledSecretIsMissed(t *testing.T) {
	for _, marked := range labelledLines(t, "secret") {
		masked := New().Text(secretMark.ReplaceAllString(marked, "$1"))
		if part := shownPart(marked, masked); part != "" {
			t.Errorf("%q shows in %q", part, masked)
		}
	}
}

func TestAtMostTwoPercentOfOrdinaryLinesChange(t *testing.T) {
	lines, changed := labelledLines(t, "ordinary"), 0
	for _, line := range lines {
		if masked := New().Text(line); masked != line {
			changed++
			t.Logf("%q became %q", line, masked)
		}
	}
	if changed*50 > len(lines) {
		t.Errorf("%d of %d lines changed", changed, len(lines))
	}
}

func TestACookieThatHoldsAReferenceIsNotFollowed(t *testing.T) {
	m := New()
	m.Learn("Cookie", "last=ORD-2027-00012345; n=112-7654321-1234567; recentOrder=550e8400-e29b-41d4-a716-446655440000; "+
		"order_token=7c1f0e9ab3d24c58; sid=9081726354453627; u=0bad1dea5face70bad")
	const references = "ORD-2027-00012345 112-7654321-1234567 550e8400-e29b-41d4-a716-446655440000"
	if got := m.Text(references); got != references {
		t.Errorf("the references became %s", got)
	}
	for _, token := range []string{"7c1f0e9ab3d24c58", "9081726354453627", "0bad1dea5face70bad"} {
		if got := m.Text(token); !strings.HasPrefix(got, "[masked") {
			t.Errorf("%s became %s", token, got)
		}
	}
}
