package webdriver

import (
	"errors"
	"net/url"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestResolveURL(t *testing.T) {
	const current = "http://shop.test:8080/a/b?q=1#top"
	for address, wanted := range map[string]string{
		" example.com ":              "https://example.com",
		"example.com:8443/x":         "https://example.com:8443/x",
		"example.com/?next=http://x": "https://example.com/?next=http://x",
		"localhost:3000":             "http://localhost:3000",
		"app.localhost/x":            "http://app.localhost/x",
		"127.0.0.1:8080":             "http://127.0.0.1:8080",
		"192.168.1.5":                "http://192.168.1.5",
		"[::1]:80/x":                 "http://[::1]:80/x",
		"web:3000":                   "http://web:3000",
		"/cart?off=5%":               "http://shop.test:8080/cart?off=5%",
		"../c":                       "http://shop.test:8080/c",
		"?q=2":                       "http://shop.test:8080/a/b?q=2",
		"#end":                       "http://shop.test:8080/a/b?q=1#end",
		"//other.test/x":             "http://other.test/x",
		"HTTPS://example.com":        "HTTPS://example.com",
		"about:blank":                "about:blank",
		"java\nscript:1":             "javascript:1",
	} {
		if got, err := ResolveURL(address, current); got != wanted || err != nil {
			t.Errorf("%q gives %q, %v", address, got, err)
		}
	}
	for _, address := range []string{"", "/cart", "two words"} {
		if got, err := ResolveURL(address, "about:blank"); !errors.Is(err, ErrInvalid) {
			t.Errorf("%q gives %q, %v", address, got, err)
		}
	}
}

// checkResolved holds that the policy and Firefox are given one absolute URL.
func checkResolved(t rapid.TB, address string) {
	resolved, err := ResolveURL(address, "https://shop.test/a/")
	if err != nil {
		return
	}
	if !schemePattern.MatchString(resolved) || strings.ContainsAny(resolved, "\t\r\n") {
		t.Fatalf("%q gives %q", address, resolved)
	}
	if again, _ := ResolveURL(resolved, ""); again != resolved && len(resolved) <= maxURLBytes {
		t.Fatalf("%q gives %q, and that gives %q", address, resolved, again)
	}
}

func TestResolvedURLsAreAbsoluteAndFinal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SampledFrom([]string{"http", ":", "/", "\\", "localhost", "a.b", "80", "@", "?", "#", ".", "%", " ", "\n"})
		checkResolved(t, strings.Join(rapid.SliceOf(pieces).Draw(t, "pieces"), ""))
		path := "/" + url.PathEscape(rapid.String().Draw(t, "segment"))
		if resolved, err := ResolveURL(path, "https://shop.test/a/"); err != nil || !strings.HasPrefix(resolved, "https://shop.test/") {
			t.Fatalf("%q gives %q, %v", path, resolved, err)
		}
	})
}

func FuzzResolveURL(f *testing.F) {
	for _, seed := range []string{"example.com", "localhost:1/x", "/a?b#c", "#x", "data:1"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, address string) { checkResolved(t, address) })
}
