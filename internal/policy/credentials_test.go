package policy

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestCredentials(t *testing.T) {
	load := func(content string) (*Credentials, error) {
		file := filepath.Join(t.TempDir(), "auth")
		must(t, os.WriteFile(file, []byte(content), 0o600))
		return LoadCredentials(file)
	}
	c, err := load("\uFEFF# staging\r\nHTTPS://A.test/  alice:open: #sesame\r\n\r\nhttp://localhost:3000\tbob:pw")
	must(t, err)
	for url, want := range map[string]string{
		"https://a.test:443/x": "alice open: #sesame", "wss://a.test": "alice open: #sesame", "http://localhost:3000/": "bob pw",
		"http://a.test:443": "", "https://a.test:8443": "", "https://www.a.test": "", "https://a.test@evil.test": "", "about:blank": "",
	} {
		if user, password, ok := c.For(url); strings.TrimSpace(user+" "+password) != want || ok != (want != "") {
			t.Errorf("%s: got %q, %q, %v", url, user, password, ok)
		}
	}
	if got := c.Secrets(); len(got) != 2 {
		t.Errorf("Secrets() = %q", got)
	}
	for _, line := range []string{"a.test alice:hunter2", "https://b.test hunter2", "https://b.test/admin alice:hunter2", "https://a.test alice:hunter2"} {
		_, err := load("https://a.test u:p\n" + line)
		if got := ruleOf(err); !strings.Contains(got, "line 2") || strings.Contains(got, "hunter2") {
			t.Errorf("%s: got %v", line, err)
		}
	}
	var none *Credentials
	if _, _, ok := none.For("https://a.test"); ok || none.Secrets() != nil {
		t.Error("nil credentials have a login")
	}
}
