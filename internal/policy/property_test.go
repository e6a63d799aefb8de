package policy

import (
	"flag"
	"fmt"
	"io/fs"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line can choose another
	os.Exit(m.Run())
}

// spellingOf draws one of the ways to write an IPv4 address as a URL's host.
func spellingOf(t *rapid.T, address [4]byte) string {
	if rapid.IntRange(0, 4).Draw(t, "mapped") == 0 {
		return fmt.Sprintf("[::FFFF:%x:%x]", address[:2], address[2:])
	}
	count := rapid.IntRange(1, 4).Draw(t, "parts")
	numbers := make([]uint32, count)
	for i, b := range address {
		part := min(i, count-1)
		numbers[part] = numbers[part]<<8 | uint32(b)
	}
	var parts []string
	for _, number := range numbers {
		parts = append(parts, fmt.Sprintf(rapid.SampledFrom([]string{"%d", "0%o", "000%o", "0x%x", "0X00%X"}).Draw(t, "base"), number))
	}
	var host strings.Builder
	for _, c := range strings.Join(parts, ".") + rapid.SampledFrom([]string{"", "."}).Draw(t, "dot") {
		fullWidth := string(c - '!' + '！')
		host.WriteString(rapid.SampledFrom([]string{string(c), string(c), fmt.Sprintf("%%%x", c), fullWidth, "\t" + string(c)}).Draw(t, "character"))
	}
	return host.String()
}

func urlAround(t *rapid.T, host string) string {
	pick := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "piece") }
	return pick("", " ", "\x00") + pick("http:", "HTTPS:", "ht\ntp:") + pick("//", "", "/", `\\`, `/\/`) +
		pick("", "a.test@", "a.test:80@", "@@") + host + pick("", ":", ":8080", ":0080") + pick("", "/", `\@a.test`, "?@a.test", "#@a.test", " ")
}

func TestEverySpellingOfAnAddressGetsTheSameVerdict(t *testing.T) {
	p := newPolicy(t, Config{BlockPrivate: true})
	networks := map[[2]byte]string{{169, 254}: ruleMetadata, {127, 0}: rulePrivate, {192, 168}: rulePrivate, {203, 0}: ""}
	for network, want := range networks {
		rapid.Check(t, func(r *rapid.T) {
			address := [4]byte{network[0], network[1], rapid.Byte().Draw(r, "third"), rapid.Byte().Draw(r, "fourth")}
			url := urlAround(r, spellingOf(r, address))
			if got, _ := Address(url); !strings.HasPrefix(got, netip.AddrFrom4(address).String()+":") {
				r.Fatalf("%q is read as %s", url, got)
			}
			if got := ruleOf(p.CheckURL(t.Context(), url)); got != want {
				r.Fatalf("%q: got rule %q, want %q", url, got, want)
			}
		})
	}
}

func TestNoPathLeavesItsDirectory(t *testing.T) {
	root := makeTree(t, "out/sub/file", "out/.hidden/file", "out-old/file", "home/file", "out/up -> .", "out/away -> home", "out/veil -> out/.hidden")
	p := newPolicy(t, Config{OutputDir: root + "/out", AllowDirs: []string{root + "/out"}})
	t.Chdir("/")
	pieces := rapid.SampledFrom([]string{"..", ".", "", "sub", "file", "new", "up", "away", "veil", "out", "out-old", "home", ".hidden", "~", `..\`, "%2e%2e"})
	inside := func(path string) bool {
		return strings.HasPrefix(path, root+"/out/") && !strings.Contains(path[len(root):], "/.")
	}
	rapid.Check(t, func(r *rapid.T) {
		path := rapid.SampledFrom([]string{"", root + "/out/"}).Draw(r, "base") + strings.Join(rapid.SliceOfN(pieces, 1, 5).Draw(r, "path"), "/")
		if real, err := p.CheckUpload(path); err == nil && !inside(real) {
			r.Fatalf("%q uploads %s", path, real)
		}
		_, _ = p.Save(path, []byte("saved"))
	})
	saved := 0
	must(t, filepath.WalkDir(root, func(path string, _ fs.DirEntry, err error) error {
		if content, _ := os.ReadFile(path); string(content) == "saved" {
			if saved++; !inside(path) || path == root+"/out/sub/file" {
				t.Errorf("%s was written", path)
			}
		}
		return err
	}))
	if saved == 0 {
		t.Error("no path was accepted")
	}
}

func FuzzURLRules(f *testing.F) {
	for _, seed := range []string{"http://a.test/", `https://u:p@x.b.test.:8\x`, "http://0x7f.1", "http://[::ffff:1.2.3.4]:80", "http://ａ。test", "file:///srv/../x", "about:blank"} {
		f.Add(seed)
	}
	p := newPolicy(f, Config{AllowHosts: []string{"a.test", "*.b.test"}, AllowDirs: []string{f.TempDir()}})
	f.Fuzz(func(t *testing.T, rawURL string) {
		address, ok := Address(rawURL)
		if again, _ := Address("http://" + address); ok && again != address {
			t.Fatalf("%q gives %q, which gives %q", rawURL, address, again)
		}
		if p.CheckURL(t.Context(), rawURL) != nil {
			return
		}
		// Whatever passes must not send Go's own client to another host.
		parsed, err := url.Parse(rawURL)
		if err != nil || parsed.Host == "" || parsed.Scheme == "file" || !isASCII(parsed.Host) {
			return
		}
		if host := strings.TrimSuffix(strings.ToLower(parsed.Hostname()), "."); host != "a.test" && !strings.HasSuffix(host, ".b.test") {
			t.Fatalf("%q passes, and names %q", rawURL, host)
		}
	})
}
