//go:build integration

package tests

import "testing"

func TestShortPasswordsAreMaskedWithoutHarmingOtherText(t *testing.T) {
	t.Parallel()
	const page = `<p>the cat sat</p><input id=pw type=password value=sat><button onclick="pw.type = 'text'">Show</button>`
	s := browsePage(t, page)
	s.ok("browser_get_source", nil).has("the cat sat").lacks(`value="sat"`)
	s.fill("#pw", "cat").lacks(`"cat"`)
	s.click("button").lacks(`"cat"`)
	s.snapshot().has("the cat sat", `value="[masked]"`)
	s.ok("browser_find_elements", args{"selector": "input"}).has(`"value":"[masked]"`)
	s.ok("browser_get_attribute", args{"selector": "#pw", "attribute": "VALUE"}).has("[masked]")

	revealing := start(t, "--reveal-secrets")
	revealing.ok("browser_open", args{"url": serve(t, pages{"/": respond(200, "text/html", page, "Set-Cookie", "sid=abcdef123456")}).URL})
	revealing.snapshot().has(`value="sat"`)
	revealing.ok("browser_get_cookies", nil).has("abcdef123456")
}

func TestAMaskedLinkStillWorksByRef(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{"/": `<a href="/reset?token=t0k3n-value-123&lang=en">Reset</a>`, "/reset": "Done"})
	s := browse(t, site.URL)
	links := decoded[[]args](s.ok("browser_find_elements", args{"selector": "a"}).has("token=[masked]&lang=en"))
	s.click(links[0]["ref"].(string)).lacks("t0k3n")
	if len(site.requests("GET /reset?token=t0k3n-value-123")) != 1 {
		t.Errorf("the site received %q", site.requests(""))
	}
}

func TestDesignTokensAreNoSecrets(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<style>:root { --token-color: red; --token-fill: #ff0000; --token-gap: 1.25rem;
		--icon: url(/a.png?token=s3cr3t-value); --api-key: s3cr3t9x8w7v; --auth-token: "s3cr3t4h5g" }</style><p>Text`)
	s.ok("devtools_css_variables", nil).has(`"--token-color":"red"`, "#ff0000", "1.25rem").lacks("s3cr3t")
	s.ok("devtools_explain", args{"selector": "p", "properties": "--token-fill,--token-gap,--api-key"}).has("#ff0000", "1.25rem").lacks("s3cr3t")
}

func TestElementInfoHidesSecrets(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<form><input id=a type=password value='p&amp;"w'><input id=b autocomplete=current-password value=zq>
		<input id=c type=hidden name=csrf_token value=c5rf-v4lue><input name=city value=Oslo></form>`)
	for _, selector := range []string{"form", "#a", "#b", "#c"} {
		s.ok("devtools_element_info", args{"selector": selector}).has("[masked]").lacks("p&", "zq", "c5rf-v4lue")
	}
	s.ok("devtools_element_info", args{"selector": "form"}).has("Oslo")
	s.expect(`a.getAttribute("value") === 'p&"w'`, "true")
}

func TestTokensInVisibleFieldsAreMasked(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<label>API key <input readonly value=k3y-by-label-81></label><input name=client_secret value=s3cret-by-name-42>
		<label>Token symbol <input value=Ethereum></label><label>Order <input value=ORD-1234></label><input id=card autocomplete=cc-number>`)
	s.snapshot().has("Ethereum", "ORD-1234", `value="[masked]"`).lacks("by-label", "by-name")
	s.fill("#card", "4111111111111111").lacks("4111")

	s = browsePage(t, `<b id=about>API token</b><input aria-labelledby=about value=t0ken-by-reference><input placeholder="API token" value=t0ken-by-placeholder>
		<label>API token <textarea>t0ken-by-wrapping-label-0123456789</textarea></label><input name=value id=api_token value=t0ken-by-id>
		<label>API token (required) <input value=t0ken-by-remarked-label></label><label>Signature <input value=t0ken-by-its-length></label>
		<label>Session <input value=Spring2027></label><label>Signature <input value=Jean-Pierre-Dupont></label>
		<label>Boarding pass <input value=BA2490></label><input type=radio name=token value=oauth2> Use oauth2`)
	s.ok("browser_get_attribute", args{"selector": "[type=radio]", "attribute": "value"})
	s.snapshot().has("Spring2027", "Jean-Pierre-Dupont", "BA2490", "Use oauth2").lacks("t0ken")
}
