//go:build integration

package tests

import "testing"

func TestBatchStopsAtTheFirstFailure(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<input readonly><button onclick="textContent++">0</button>`)
	click := args{"tool": "browser_click", "arguments": args{"selector": "button"}}
	s.ok("browser_batch", args{"steps": []args{click, click, {"tool": "browser_snapshot"}}}).has("All 3 steps", `button "2"`)
	refused := args{"tool": "browser_fill", "arguments": `{"selector": "input", "value": "x"}`}
	s.fails("browser_batch", args{"steps": []args{click, refused, click}}).has("Step 2 of 3 failed", "readonly")
	s.fails("browser_batch", args{"steps": []args{click, {"tool": "browser_batch"}}}).has("Nothing was done")
	s.snapshot().has(`button "3"`)
}
