//go:build integration

package tests

import (
	"net/http"
	"path/filepath"
	"strings"
	"testing"
)

const maskPattern = `\[masked:\w+\]`

func TestAnEditedTextKeepsItsSecrets(t *testing.T) {
	t.Parallel()
	const settings = "debug=false\nAPI_KEY=a1B2%2Fc3D4+e5F6g7\n" + `{"password":"x\"y&z 9","token":12345678}`
	s := browsePage(t, "<textarea>"+settings+"</textarea><input>")
	read := s.ok("browser_get_attribute", args{"selector": "textarea", "attribute": "value"}).lacks("a1B2", "y&z", "12345678").content()
	s.fill("textarea", strings.Replace(strings.TrimSpace(read), "false", "true", 1)).lacks("a1B2", "y&z", "12345678")
	s.expect("document.querySelector('textarea').value === document.querySelector('textarea').defaultValue.replace('false', 'true')", "true")
}

func TestAMaskWithoutItsSecretIsNeverWritten(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{"/": "<input id=a><input id=b><select><option>x</select>"})
	s := browseFull(t, site.URL)
	for mask, cause := range map[string]string{"[masked]": "does not stand for it", "[masked:abc234]": "unknown or forgotten", "%5Bmasked%5D": "does not stand for it"} {
		for tool, arguments := range map[string]args{
			"browser_fill":        {"selector": "#a", "value": "x " + mask},
			"browser_select":      {"selector": "select", "value": mask},
			"browser_fill_form":   {"fields": []args{{"selector": "#a", "value": "first"}, {"selector": "#b", "value": mask}}},
			"browser_set_cookie":  {"name": "a", "value": mask},
			"browser_set_storage": {"key": "a", "value": mask},
			"browser_navigate":    {"url": "/sent?a=" + mask},
			"browser_open":        {"url": site.URL + "/sent?a=" + mask},
			"browser_fetch":       {"url": "/sent", "headers": args{"X-A": mask}},
			"browser_execute_js":  {"script": "localStorage.a = '" + mask + "'"},
			"browser_batch":       {"steps": []args{{"tool": "browser_fetch", "arguments": args{"url": "/sent", "body": mask}}}},
		} {
			s.fails(tool, arguments).has(cause, "Nothing was done")
		}
	}
	s.expect("a.value + b.value + document.cookie + localStorage.length === '0'", "true")
	if sent := append(site.requests("GET /sent"), site.requests("POST /sent")...); len(sent) > 0 {
		t.Errorf("the site got %q", sent)
	}
}

func TestAMaskWorksOnlyInTheFrameOriginThatShowedIt(t *testing.T) {
	t.Parallel()
	inner := serve(t, pages{"/": `<p>inner token=in1A2b3C4d5E6f7G8h</p><input aria-label=Inside oninput="parent.postMessage(value.length, '*')">`})
	outer := serve(t, pages{"/": `<p id=p>outer token=out1A2b3C4d5E6f7G8h</p><input aria-label=Outside><iframe src="` + inner.URL + `"></iframe>`})
	s := browseFull(t, outer.URL)
	seen := s.snapshot()
	ofInner, ofOuter := seen.match("inner token=("+maskPattern+")"), seen.match("outer token=("+maskPattern+")")
	s.ok("browser_get_text", args{"format": "markdown"}).has("token=" + ofOuter)
	s.fails("browser_fill", args{"selector": "label=Outside", "value": ofInner}).has("another origin", inner.URL)
	s.fails("browser_fill", args{"selector": "label=Inside", "value": ofOuter}).has("another origin")
	s.fails("browser_navigate", args{"url": inner.URL + "/?a=" + ofOuter}).has("another origin")
	s.fails("browser_set_cookie", args{"name": "a", "value": ofOuter, "domain": "localhost"}).has("Nothing was done")
	s.fails("browser_mock", args{"url": "/api", "body": ofOuter}).has("Nothing was done")

	s.script("p.textContent = 'echo token=" + ofInner[:4] + "' + '" + ofInner[4:] + "'")
	s.snapshot().has("echo token=" + ofInner)
	s.fails("browser_fill", args{"selector": "label=Outside", "value": ofInner}).has("another origin")

	s.fill("label=Inside", ofInner)
	s.ok("browser_fill_form", args{"fields": []args{{"selector": "label=Outside", "value": ofOuter}}})
	s.snapshot().lacks("1A2b3C")
	s.expect("document.querySelector('input').value === 'out1A2b3C4d5E6f7G8h'", "true")
}

func TestATokenIsUsedWithoutBeingSeen(t *testing.T) {
	t.Parallel()
	const token = "tk9Z8y7X6w5V4u3T2s1R"
	elsewhere := serve(t, pages{})
	site := serve(t, pages{
		"/": `<button onclick="window.answer = prompt()">Ask</button><input><script>fetch('/api', {headers: {Authorization: 'Bearer ` + token + `'}})</script>`,
		"/api": func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("X-Right", map[bool]string{true: "yes"}[r.Header.Get("Authorization") == "Bearer "+token])
		},
		"/pin": `<p>{"password":"q1w"}</p><input>`,
		"/away": func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, elsewhere.URL+"/got?"+r.URL.RawQuery, http.StatusTemporaryRedirect)
		},
	})
	audit := filepath.Join(t.TempDir(), "audit.log")
	s := start(t, writable, "--toolset", "full", "--audit-log", audit)
	s.ok("browser_open", args{"url": site.URL})
	id := s.ok("devtools_network_all", args{"url": "/api"}).match(`"(r\d+)"`)
	mask := s.ok("devtools_request", args{"id": id}).lacks(token).match("Bearer (" + maskPattern + ")")
	s.ok("browser_fetch", args{"url": "/api", "headers": args{"Authorization": "Bearer " + mask}}).has("X-Right: yes")
	s.ok("browser_set_storage", args{"key": "a", "value": mask})
	s.ok("browser_set_cookie", args{"name": "a", "value": mask})
	s.script("window.given = '" + mask + "'")
	s.fails("browser_execute_js", args{"script": "window.given = " + mask}).has("SyntaxError")
	s.click("button")
	s.ok("browser_accept_dialog", args{"text": mask})
	s.fill("input", mask)
	s.expect("[localStorage.a, document.cookie.slice(2), given, answer].every(v => v === '"+token[:9]+"' + '"+token[9:]+"')", "true")
	s.ok("browser_get_cookies", nil).has(mask)

	s.fails("browser_fetch", args{"url": "/away", "body": mask}).has("another origin").lacks(token)
	s.fails("browser_fetch", args{"url": "/away?a=" + mask}).has("another origin").lacks(token)
	s.fails("browser_navigate", args{"url": site.URL + "/away?a=" + mask}).has("another origin").lacks(token)
	s.fails("browser_navigate", args{"url": site.URL + "/away#" + mask}).has("Nothing was done")
	if got := append(elsewhere.requests("GET"), elsewhere.requests("POST")...); len(got) > 0 {
		t.Errorf("the other origin got %q", got)
	}
	s.ok("browser_navigate", args{"url": site.URL + "/pin?a=" + mask}).lacks(token)
	if len(site.requests("GET /pin?a="+token)) != 1 {
		t.Error("the URL did not get the token")
	}
	s.fails("browser_fill", args{"selector": "input", "value": s.ok("browser_get_text", nil).match(maskPattern)}).has("in clear")
	s.ok("devtools_export_test", nil).has("Getenv").lacks(token, "[masked")
	if strings.Contains(readFile(t, audit), token) {
		t.Error("the audit log has the token")
	}
}

func TestMasksAreTextWhenSecretsAreRevealed(t *testing.T) {
	t.Parallel()
	s := start(t, writable, "--reveal-secrets")
	s.ok("browser_open", args{"url": serve(t, pages{"/": "<input>"}).URL})
	s.fill("input", "[masked]")
	s.snapshot().has(`value="[masked]"`)
}
