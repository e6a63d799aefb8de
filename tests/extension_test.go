//go:build integration

package tests

import (
	"archive/zip"
	"bytes"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"mcp-server-webdriver/webdriver/firefox"
)

func TestAScriptThatAnExtensionBlockedIsAFinding(t *testing.T) {
	t.Parallel()
	firefoxPath, _ := firefox.Find("")
	if version, _ := exec.Command(firefoxPath, "--version").Output(); !bytes.Contains(version, []byte("esr")) {
		t.Skip("only an ESR takes an unsigned add-on")
	}
	dir, options := workProfile(t, `user_pref("xpinstall.signatures.required", false); user_pref("extensions.autoDisableScopes", 0);`)
	var addOn bytes.Buffer
	archive := zip.NewWriter(&addOn)
	for name, text := range map[string]string{
		"manifest.json": `{"manifest_version":2,"name":"Blocker","version":"1","browser_specific_settings":{"gecko":{"id":"blocker@example.test"}},
			"permissions":["webRequest","webRequestBlocking","http://127.0.0.1/*"],"background":{"scripts":["block.js"]}}`,
		"block.js": `browser.webRequest.onBeforeRequest.addListener(() => ({cancel: true}), {urls: ["http://127.0.0.1/ads/*"]}, ["blocking"])`,
	} {
		file, _ := archive.Create(name)
		_, _ = file.Write([]byte(text))
	}
	_ = archive.Close()
	writeFile(t, filepath.Join(dir, "extensions", "blocker@example.test.xpi"), addOn.String())
	site := serve(t, pages{
		"/":           `<h1>Shop</h1><script src="/ads/pay.js"></script><script>pay(); </script><img src="/ads/a.png"><script>fetch("/ads/call").catch(() => {})</script>`,
		"/ads/pay.js": "function pay() {}", "/ads/probe": "not yet blocked",
		"/calm":    `<h1>Calm</h1><script src="/slow.js" async></script><script>const c = new AbortController; fetch("/slow.js?call", c).catch(() => {}); setTimeout(() => { c.abort(); stop() }, 200)</script>`,
		"/slow.js": neverEnding("text/javascript", ""),
	})
	s := start(t, append(options, "--toolset", "full")...)
	s.ok("browser_open", args{"url": site.URL + "/calm"}).lacks("blocked")
	s.ok("devtools_report", nil).has(`"findings":[]`)
	eventually(t, "the add-on blocks", func() bool {
		return strings.Contains(s.script(`return fetch("/ads/probe").then(() => "passed", () => "stopped")`).content(), "stopped")
	})
	s.ok("browser_navigate", args{"url": site.URL})
	s.reportWhen(func(r report) bool { return len(r.Failed) >= 2 })
	s.ok("devtools_report", nil).has("GET /ads/pay.js r", "GET /ads/call r", "blocked by an extension", "ReferenceError").lacks("GET /ads/a.png")
}
