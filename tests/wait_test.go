//go:build integration

package tests

import (
	"testing"
	"time"
)

func TestWaitConditions(t *testing.T) {
	t.Parallel()
	s := browse(t, serve(t, pages{"/slow": after(300*time.Millisecond, respond(200, "text/plain", "Loaded")), "/": `<p id=spin>Wait</p><p id=fade>Bye</p><button disabled>Go</button><p id=out></p><script>
		function begin() { setTimeout(() => {
			spin.remove(); fade.hidden = true; document.querySelector('button').disabled = false; history.pushState(0, '', '/done');
			fetch('/slow').then(r => r.text()).then(text => out.textContent = text);
		}, 200) }</script>`}).URL)
	waits := [][2]string{{"#spin", "gone"}, {"#fade", "hidden"}, {"button", "Clickable"}, {"", "url:/done"}, {"#out", "text:Loaded"}, {"#out", "visible"}}
	for _, w := range waits {
		s.fails("browser_wait", args{"selector": w[0], "condition": w[1], "timeout": 0.05}).match(`^Timeout after 0.05s`)
	}
	s.script("begin()")
	for _, w := range append(waits, [2]string{"", "idle"}, [2]string{"#fade", "present"}) {
		s.ok("browser_wait", args{"selector": w[0], "condition": w[1]})
	}
	s.fails("browser_wait", args{"selector": "#out", "condition": "text:loaded", "timeout": 0.05}).has(`its text is "Loaded"`)
	s.fails("browser_wait", args{"selector": "p", "condition": "shiny"}).has("Unknown condition", "clickable")
	s.fails("browser_wait", nil).has("needs a selector")
}
