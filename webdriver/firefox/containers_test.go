package firefox

import (
	"slices"
	"testing"
)

func TestOnlyLeftUserContextsAreRemoved(t *testing.T) {
	const name = "webdriver-0b0e5c1e-3f6a-4c59-9d0e-5a1f7c2b8e44"
	own, left, other, added, probe := container{ID: 1, Name: "webdriver-course"}, container{ID: 2, Name: name}, container{ID: 3}, container{ID: 4}, container{ID: 5, Name: name}
	atStart := []container{own, left, other}
	for change, c := range map[string]struct {
		listed    []container
		ids, want []string
	}{
		"none":                 {[]container{own, left, other, probe}, []string{"own", "left", "other", "probe"}, []string{"left"}},
		"one went, one came":   {[]container{left, other, added, probe}, []string{"left", "other", "added", "probe"}, []string{"left"}},
		"reordered":            {[]container{left, own, other, probe}, []string{"own", "left", "other", "probe"}, nil},
		"a change not written": {[]container{own, left, other, probe}, []string{"left", "other", "probe", "added"}, nil},
		"no list":              {nil, []string{"own", "left", "other", "probe"}, nil},
	} {
		if got := leftUserContexts(atStart, c.listed, c.ids, "probe"); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q", change, got)
		}
	}
}
