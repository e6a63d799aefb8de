package devtools

import (
	"net/url"
	"testing"
)

func TestSourceMapLookup(t *testing.T) {
	const plain = `{"version":3,"sources":["../src/a.ts"],"sourcesContent":["one\r\ntwo"],"mappings":"AACA;;AADA"}`
	base, _ := url.Parse("http://app.test/dist/a.js.map")
	for name, c := range map[string]struct {
		data string
		line int
		want string
	}{
		"plain":                     {plain, 1, "http://app.test/src/a.ts:2"},
		"unmapped line":             {plain, 2, ""},
		"ending as the line before": {`{"version":3,"sources":["b.js"],"mappings":"AAAA;AAAA,CAAC,CAAD;AACA"}`, 2, "http://app.test/dist/b.js:1"},
		"byte order mark":           {"\uFEFF" + plain, 3, "http://app.test/src/a.ts:1"},
		"script guard":              {")]}'\n" + plain, 1, "http://app.test/src/a.ts:2"},
		"source root":               {`{"version":3,"sourceRoot":"/lib","sources":["b.js"],"mappings":"AAAA"}`, 1, "http://app.test/lib/b.js:1"},
		"sections":                  {`{"version":3,"sections":[{"offset":{"line":4,"column":0},"map":` + plain + `}]}`, 5, "http://app.test/src/a.ts:2"},
		"beside an empty one":       {`{"version":3,"sections":[{"offset":{"line":0},"map":{"version":3,"sources":[],"mappings":""}},{"offset":{"line":4,"column":0},"map":` + plain + `}]}`, 7, "http://app.test/src/a.ts:1"},
		"before a section's column": {`{"version":3,"sections":[{"offset":{"line":0,"column":9},"map":` + plain + `}]}`, 1, ""},
		"below a section's column":  {`{"version":3,"sections":[{"offset":{"line":0,"column":9},"map":` + plain + `}]}`, 3, "http://app.test/src/a.ts:1"},
		"ignored in a section":      {`{"sections":[{"map":{"version":3,"sources":["b.js"],"ignoreList":[0],"mappings":"AAAA"}}]}`, 1, "library"},
		"ignored by the older name": {`{"version":3,"sources":["b.js"],"x_google_ignoreList":[0],"mappings":"AAAA"}`, 1, "library"},
		"empty section":             {`{"version":3,"sections":[{}]}`, 1, ""},
		"bad index":                 {`{"version":3,"sources":[],"mappings":"AUAA"}`, 1, ""},
		"a page":                    {"<!doctype html>", 1, ""},
	} {
		got := ""
		if m := parseSourceMap(base, []byte(c.data)); m != nil {
			if p, ok := m.lookup(c.line, 1); p.library {
				got = "library"
			} else if ok {
				got = p.String()
			}
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
