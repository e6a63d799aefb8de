//go:build integration

package tests

import (
	"path/filepath"
	"strconv"
	"strings"
	"testing"
)

func TestScriptResultsAndThrownTextAreMasked(t *testing.T) {
	t.Parallel()
	s := start(t, writable)
	s.ok("browser_open", args{"url": serve(t, pages{"/": `<input id=typed type=password><input id=unread type=password><input id=short type=password>
		<div id=host></div><iframe srcdoc="<input type=password>"></iframe><script>host.attachShadow({mode: "open"}).innerHTML = "<input type=password>"</script>`}).URL})
	s.fill("#typed", "typed by us")
	s.script("return {echo: typed.value, length: typed.value.length}").has("[masked", `"length":11`).lacks("typed by")
	s.script("unread.value = 'set-' + 'meanwhile'; return [unread.value]").has("[masked").lacks("meanwhile")
	s.script("short.value = 'owl'; return [short.value, 'bowl']").has("[masked", "bowl").lacks(`"owl`)
	s.fails("browser_execute_js", args{"script": "unread.value = 'in-the-' + 'error'; throw new Error(unread.value + ' ' + short.value)"}).lacks("in-the-error", "owl")
	s.script(`const fields = [host.shadowRoot.firstChild, frames[0].document.querySelector("input")];
		return fields.map((field, i) => field.value = "nested-" + i)`).has("[masked").lacks("nested")
	s.script("return 'ghp_' + 'FaKe0'.repeat(8)").has("[masked").lacks("FaKe0")

	s.ok("browser_navigate", args{"url": serve(t, pages{"/": `<input id=pw type=password><script>onmessage = () => pw.value = "auto" + "filled"</script>`}).URL})
	s.script("postMessage('')")
	s.script("while (!pw.value) await new Promise(setTimeout); const held = pw.value; pw.remove(); return held").lacks("autofilled")
}

func TestLabelledSecretsShowByNoWayOut(t *testing.T) {
	t.Parallel()
	const page = `<form><label>Card number <input id=a value="4000 0566 5566 5556"></label><label>CVC <input id=b value=7x91></label>
		<label for=c>Social Security number (required)</label><input id=c value=000-12-3456><input id=d aria-label="One-time code" value=80417>
		<label>Password: * <input id=e value=marmot></label><input id=f name=cardCvv value=x284>
		<label>Password hint <input value=rodent></label><label>Promo code <input value=SAVE20></label></form>
		<table><tr><th>API key<td>r0wFaKe1r0wFaKe2r0w</table><dl><dt>Client secret<dd><code>l1stFaKe1l1stFaKe2</code></dl>
		<table><tr><th>Name<th>Access token<th>Commit<tr><td>deploy<td>c0lFaKe1c0lFaKe2c0l<td>9fceb02d0ae598e95dc9</table>
		<p>Use ghp_FaKe0FaKe0FaKe0FaKe0FaKe0FaKe0FaKe00 here<pre>-----BEGIN PRIVATE KEY-----
FaKe0pemFaKe0pemFaKe0pemFaKe0pemFaKe0pem
-----END PRIVATE KEY-----</pre>`
	secrets := []string{"0566 ", "7x91", "12-3456", "80417", "marmot", "x284", "FaKe"}
	s := start(t, writable)
	s.ok("browser_open", nil)
	for i, way := range [][2]any{
		{"browser_snapshot", args{}}, {"browser_get_text", args{}}, {"browser_get_text", args{"format": "markdown"}}, {"browser_get_source", args{}},
		{"browser_find_elements", args{"selector": "input, td, dd"}}, {"browser_get_attribute", args{"selector": "body", "attribute": "innerHTML"}},
		{"browser_get_attribute", args{"selector": "#b", "attribute": "value"}}, {"browser_get_text", args{"selector": "dd"}},
		{"devtools_element_info", args{"selector": "body"}}, {"browser_execute_js", args{"script": "return [document.body.innerText, ...[...document.forms[0]].map(field => field.value)]"}},
	} {
		// Each way has secrets of its own, so that nothing is learned by another.
		n := strconv.Itoa(i)
		own := strings.NewReplacer("5556", "555"+n, "000-", "00"+n+"-", "marmot", "marmot"+string(rune('a'+i)), "FaKe1", "FaKe"+n).Replace(page)
		s.ok("browser_navigate", args{"url": serve(t, pages{"/": own}).URL}).lacks(secrets...)
		s.ok(way[0].(string), way[1].(args)).has("[masked").lacks(secrets...)
		if way[0] == "browser_snapshot" {
			s.snapshot().has("rodent", "SAVE20", "9fceb02d0ae598e95dc9")
			s.fill("#b", "5x72").lacks("5x72")
		}
	}
}

func TestTheAuditLogKeepsOnlyHarmlessArguments(t *testing.T) {
	t.Parallel()
	s := start(t, writable, "--toolset", "full", "--audit-log", "audit.jsonl")
	s.fails("browser_fill", args{"selector": "#pw", "input": "marmot one"})
	s.fails("browser_fill", args{"selector": "#pw", "url": "marmot two", "digits": 739184})
	s.fails("browser_fill_form", args{"fields": []any{args{"selector": "#user", "val": "marmot three"}, "marmot four"}})
	s.fails("browser_fill_form", args{"fields": `[{"selector": "#pw", "val": "marmot five"}]`})
	s.fails("browser_fill", args{"selector": args{"selector": "marmot six"}})
	s.fails("browser_click", args{"selector": "#pw", "button": "marmot seven"})
	s.fails("browser_batch", args{"steps": []args{{"tool": "browser_fill", "args": args{"value": "marmot eight"}}}})
	log := readFile(t, filepath.Join(s.dir, "audit.jsonl"))
	if strings.Contains(log, "marmot") || strings.Contains(log, "739184") || !strings.Contains(log, `"selector":"#user"`) || !strings.Contains(log, `"input":"[masked`) {
		t.Errorf("the audit log is\n%s", log)
	}
}
