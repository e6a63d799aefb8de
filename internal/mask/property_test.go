package mask

import (
	"encoding/json"
	"flag"
	"fmt"
	"html"
	"net/url"
	"os"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line can choose another
	os.Exit(m.Run())
}

func quoted(text string) string {
	encoded, _ := json.Marshal(text)
	return string(encoded)
}

// Each secret is drawn between two runs of "Z", which nothing else holds.
var secrets = rapid.Custom(func(t *rapid.T) string {
	return "ZZZ" + rapid.StringOfN(rapid.RuneFrom([]rune(`ab1 &=?#%+"'\/<>{}[],:;.é😀`)), 0, 12, -1).Draw(t, "middle") + "ZZZ"
})

// wrap puts text through up to two of the encodings that pages and replies use.
func wrap(t *rapid.T, text string) string {
	for range rapid.IntRange(0, 2).Draw(t, "layers") {
		text = rapid.SampledFrom([]string{
			`{"kept":1,"body":` + quoted(text) + `}`,
			`/go?kept=1&next=` + url.QueryEscape(text),
			`<p kept data-state="` + html.EscapeString(text) + `">`,
		}).Draw(t, "layer")
	}
	return text
}

func expectMasked(t *rapid.T, m *Masker, text string) {
	masked := m.Text(text)
	switch {
	case strings.Contains(masked, "Z"):
		t.Fatalf("%s leaks: %s", text, masked)
	case strings.Count(masked, "kept") != strings.Count(text, "kept"):
		t.Fatalf("%s lost more than its secret: %s", text, masked)
	case json.Valid([]byte(text)) && !json.Valid([]byte(masked)):
		t.Fatalf("%s is no longer JSON: %s", text, masked)
	case m.Text(masked) != masked:
		t.Fatalf("%s changes again: %s", masked, m.Text(masked))
	}
}

func TestValuesUnderSecretKeysNeverShow(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		key := rapid.SampledFrom([]string{"password", "api_key", "accessToken", "X-CSRF-Token"}).Draw(t, "key")
		secret := secrets.Draw(t, "secret")
		expectMasked(t, New(), wrap(t, rapid.SampledFrom([]string{
			`{"a":"kept",` + quoted(key) + `:` + quoted(secret) + `,"b":"kept"}`,
			"a=kept&" + key + "=" + url.QueryEscape(secret) + "&b=kept",
			`<input name="` + key + `" value="` + html.EscapeString(secret) + `">kept`,
		}).Draw(t, "carrier")))
	})
}

func TestRememberedSecretsNeverShow(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		m, secret := New(), secrets.Draw(t, "secret")
		m.Remember(secret)
		expectMasked(t, m, wrap(t, "kept "+secret+" kept"))
	})
}

func TestJSONCutAnywhereShowsNoSecret(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		body := `{"user":"kept","password":` + quoted(secrets.Draw(t, "secret")) + `}`
		cut := body[:rapid.IntRange(0, len(body)).Draw(t, "cut")]
		expectMasked(t, New(), cut)
		expectMasked(t, New(), quoted(cut))
	})
}

func FuzzText(f *testing.F) {
	for _, marked := range append(secretTexts, harmlessTexts...) {
		text, _ := unmark(marked)
		f.Add(text)
	}
	m := New()
	for _, secret := range []string{"hunter2", "123456", `a","b":"c`, "n00e9abc"} {
		m.Remember(secret)
	}
	f.Fuzz(func(t *testing.T, text string) {
		m.Keyed("Set-Cookie", text)
		New().Learn("Cookie", text)
		for _, text := range []string{text, quoted(text)} {
			masked := m.Text(text)
			switch {
			case strings.Contains(masked, "hunter2"):
				t.Fatalf("%q leaks: %q", text, masked)
			case utf8.ValidString(text) && !utf8.ValidString(masked):
				t.Fatalf("%q has a split character: %q", text, masked)
			case strings.ContainsAny(text, `{["`) && json.Valid([]byte(text)) && !json.Valid([]byte(masked)):
				t.Fatalf("%q is no longer JSON: %q", text, masked)
			case m.Text(masked) != masked:
				t.Fatalf("%q gives %q, then %q", text, masked, m.Text(masked))
			}
		}
	})
}

// The hostile inputs would each make a careless scanner quadratic.
func BenchmarkText(b *testing.B) {
	const manual = "sorted(iterable, /, *, key=None, reverse=False)\nReturn a new sorted list from the items in iterable. It has two " +
		"optional arguments, which must be given by keyword. Note: the sort is stable, so items that compare equal keep their order.\n" +
		">>> print('a\\tb')\nSee https://docs.test/howto/sorting.html for a tutorial with examples of many kinds.\n"
	m := New()
	for i := range 100 {
		m.Remember(fmt.Sprintf("%x-session", i*7919))
	}
	units := map[string]string{"manual": manual, "json": `{"id":17,"name":"Blue shirt","token":"abc","url":"/a?b=1\u0026c=2"},`}
	for _, unit := range []string{"token=", "&token=", "token:", `"token":[`, `{name:"token",`, "pw:1", "cookie:a=", `<a x="`, "<token>", "eyJ", "Bearer ", "://", `\`, "%25", "&amp;", `form-data; name="pw"`, `":`, "a",
		"token <", "token (", "token ", "sk-", "ghp_", "AKIA", "card 1 ", "PIN 1 ", "errors:{", `[["`, `[[\"`, "-----BEGIN PRIVATE KEY", "1 is your ", "curl -u ", "Your token.\n0bad1dea5face70bad1dea5\n"} {
		units["hostile "+unit] = unit
	}
	for name, unit := range units {
		for _, size := range []int{50_000, 500_000} {
			text := strings.Repeat(unit, size/len(unit))
			b.Run(fmt.Sprint(name, " ", size), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					m.Text(text)
				}
			})
		}
	}
}
