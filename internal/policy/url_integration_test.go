//go:build integration

package policy

import (
	"encoding/json"
	"net/netip"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"mcp-server-webdriver/webdriver/bidi"
	"mcp-server-webdriver/webdriver/firefox"
)

// Firefox only parses these URLs; none is opened.
func TestURLsAreReadAsFirefoxReadsThem(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"a", "B", "test", "1", "0", "09", "0x", "0x7F", "256", ".", ".", "。", "．", ":", ":80", "@", "/", `\`, "?", "#", "[", "]", "[::1]",
		"%2e", "%41", "%", "%40", "\t", " ", "-", "_", "ß", "ü", "İ", "K", "①", "\u00ad", "\u200d", "xn--", "xn--bcher-kva", "℀", "＠", "／", "localhost"})
	generator := rapid.Custom(func(r *rapid.T) string {
		if rapid.Bool().Draw(r, "numeric") {
			return urlAround(r, spellingOf(r, [4]byte(rapid.SliceOfN(rapid.Byte(), 4, 4).Draw(r, "address"))))
		}
		return urlAround(r, strings.Join(rapid.SliceOfN(pieces, 1, 6).Draw(r, "host"), ""))
	})
	urls := make([]string, 5000)
	for seed := range urls {
		urls[seed] = generator.Example(seed)
	}

	agreed := 0
	for i, theirs := range hostsInFirefox(t, urls) {
		ours, err := parseAuthority(splitScheme(urls[i]))
		if err != nil || theirs == "" {
			continue // one of the two refuses it
		}
		if addr, err := netip.ParseAddr(strings.Trim(theirs, "[]")); err == nil {
			theirs = addr.Unmap().String()
		}
		if agreed++; ours.host != strings.TrimSuffix(theirs, ".") {
			t.Errorf("%q: we read %q, Firefox %q", urls[i], ours.host, theirs)
		}
	}
	if agreed < len(urls)/2 {
		t.Errorf("only %d URLs were compared", agreed)
	}
}

func hostsInFirefox(t *testing.T, urls []string) (hosts []string) {
	session, err := firefox.Launch(t.Context(), firefox.Options{})
	must(t, err)
	defer session.Close()
	var tab struct{ Context string }
	must(t, session.Conn.Command(t.Context(), "browsingContext.create", map[string]any{"type": "tab"}, &tab))
	list, err := json.Marshal(urls)
	must(t, err)
	var reply struct{ Result bidi.RemoteValue }
	must(t, session.Conn.Command(t.Context(), "script.callFunction", map[string]any{
		"functionDeclaration": `list => JSON.stringify(JSON.parse(list).map(url => URL.parse(url)?.hostname ?? ""))`,
		"arguments":           []any{map[string]any{"type": "string", "value": string(list)}},
		"target":              map[string]any{"context": tab.Context},
		"awaitPromise":        false,
	}, &reply))
	must(t, json.Unmarshal([]byte(reply.Result.Text()), &hosts))
	return hosts
}
