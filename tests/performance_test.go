//go:build integration

package tests

import (
	"testing"
	"time"
)

type performance struct {
	Navigation, Vitals map[string]any
	Resources          []map[string]any
}

func TestPerformance(t *testing.T) {
	site := serve(t, pages{
		"/": after(150*time.Millisecond, respond(200, "text/html", `<link rel=stylesheet href=/a.css><h1>A large heading</h1>
			<button onclick="for (const end = performance.now() + 300; performance.now() < end;); this.textContent = 'Done'">Slow</button>`)),
		"/a.css":   "h1{font-size:60px}",
		"/nothing": "",
	})
	s := browse(t, site.URL)
	p := decoded[performance](s.ok("devtools_performance", nil).lacks("resources", "inp_", "cls"))
	for _, field := range []string{"dns_ms", "connect_ms", "transfer_size", "url"} {
		if p.Navigation[field] == nil {
			t.Errorf("navigation lacks %s", field)
		}
	}
	for _, figure := range []any{p.Navigation["ttfb_ms"], p.Navigation["request_ms"], p.Navigation["dom_loaded_ms"], p.Navigation["load_ms"], p.Vitals["fcp_ms"], p.Vitals["lcp_ms"]} {
		if ms, _ := figure.(float64); ms < 140 {
			t.Errorf("a figure is below the server's delay: %+v", p)
		}
	}

	s.click("button")
	p = decoded[performance](s.ok("devtools_performance", args{"include_resources": true}).has(`"lcp_element":"h1 `, `"inp_element":"button `, `/a.css","type":"link","duration_ms"`, "start_ms"))
	if ms, _ := p.Vitals["inp_ms"].(float64); ms < 290 {
		t.Errorf("INP is below the handler's time: %v", p.Vitals)
	}

	s.ok("browser_navigate", args{"url": "/nothing"})
	s.ok("devtools_performance", nil).has(`"vitals":{}`)
}
