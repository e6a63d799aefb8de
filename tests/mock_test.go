//go:build integration

package tests

import (
	"fmt"
	"testing"
)

// fetched is an expression for a fetch's status and text, or "failed".
func fetched(url, options string) string {
	return fmt.Sprintf(`await fetch(%q, {%s}).then(async r => r.status + " " + await r.text(), () => "failed")`, url, options)
}

func TestMock(t *testing.T) {
	site := serve(t, pages{
		"/": `<script src=/app.js></script>`, "/api/orders": respond(200, "text/plain", "real"),
		"/app.js": respond(200, "text/javascript", `version = "real"`, "Cache-Control", "max-age=600"),
	})
	s := browseFull(t, site.URL)
	s.ok("browser_mock", args{"url": "/api/*s", "status": 503, "body": "größe 😀", "headers": args{"Retry-After": "5"}})
	s.ok("browser_mock", args{"url": "/api/orders", "method": "post", "abort": true})
	s.expect(fetched("/api/orders?page=2", ""), `"503 größe 😀"`)
	s.expect(`(await fetch("/api/orders")).headers.get("retry-after")`, `"5"`)
	s.expect(fetched("/api/orders", `method: "POST"`), `"failed"`)
	s.ok("browser_mock", nil).has(`"/api/*s" answers 503; 2 hits`, `POST "/api/orders" aborts; 1 hit`)
	if got := append(site.requests("GET /api"), site.requests("POST")...); len(got) > 0 {
		t.Errorf("mocked requests reached the server: %q", got)
	}

	s.ok("browser_mock", args{"url": "app.js", "body": `version = "mocked"`})
	s.ok("browser_navigate", args{"url": "/?again"})
	s.expect("version", `"mocked"`)

	s.ok("browser_mock", args{"url": "/api/*s", "delay_ms": 300}).has("3 mocks")
	s.expect(`(t = performance.now(), [`+fetched("/api/orders", "")+`, performance.now() - t >= 290])`, `["200 real",true]`)

	s.ok("browser_mock", args{"url": "/moved", "status": 302, "headers": args{"Location": "/api/orders"}})
	s.expect(fetched("/moved", ""), `"200 real"`)

	s.fails("browser_mock", args{"url": "/other", "clear": true}).has("No mock")
	s.ok("browser_mock", args{"clear": true}).has("0 mocks")
	s.ok("browser_navigate", args{"url": "/?cleared"})
	s.expect("version", `"real"`)
}

func TestMockBelongsToItsTab(t *testing.T) {
	site := serve(t, pages{"/": "real"})
	s := browseFull(t, site.URL)
	s.ok("browser_mock", args{"url": site.URL, "body": "<h1>mocked</h1><a href=/ target=_blank>again</a>"})
	s.ok("browser_refresh", nil)
	s.snapshot().has(`heading "mocked"`)
	opened := s.click("a").match(`opened tab (t\d+)`)
	s.ok("browser_wait", args{"selector": "text=real", "tab": opened})
}

func TestMockAcrossOrigins(t *testing.T) {
	s := browsePageFull(t, "page")
	api := closedPort(t) + "/orders"
	request := fetched(api, `method: "PUT", credentials: "include", headers: {"X-Client": "1", "Content-Type": "application/json"}, body: "{}"`)
	s.ok("browser_mock", args{"url": api, "method": "PUT", "status": 409, "body": "[1]", "headers": args{"X-Total": "7"}})
	s.expect(request, `"409 [1]"`)
	s.expect(`await fetch("`+api+`", {method: "PUT"}).then(r => [r.headers.get("x-total"), r.headers.get("content-type")])`, `["7","application/json"]`)
	s.ok("browser_mock", args{"url": api, "headers": args{"Access-Control-Allow-Origin": "https://example.test"}})
	s.expect(request, `"failed"`)
}

func TestMockRefusesBadInput(t *testing.T) {
	s := browsePageFull(t, "page")
	s.fails("browser_mock", args{"url": "/a", "headers": args{"X-A": "1\r\nSet-Cookie: a=b"}}).has("line break")
	s.fails("browser_mock", args{"url": "/a", "headers": args{"X-A: 1": "2"}}).has("header name")
	s.fails("browser_mock", args{"url": "/a", "status": 99}).has("200 to 599")
	s.fails("browser_mock", args{"url": "/a", "status": 500, "abort": true}).has("either")
	s.fails("browser_mock", args{"status": 500}).has("needs a URL", "0 mocks")
}
