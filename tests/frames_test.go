//go:build integration

package tests

import (
	"fmt"
	"testing"
)

func TestWorkInsideAFrame(t *testing.T) {
	t.Parallel()
	inner := serve(t, pages{"/": `<p>Inner page</p><iframe id=deep srcdoc="<input id=name><div id=box style='width:40px;height:30px;background:blue'></div>"></iframe>`})
	s := browsePage(t, `<p>Outer page</p><div style="height:2000px"></div><iframe height=400 src="`+inner.otherSite()+`"></iframe>`)
	s.fails("browser_switch_frame", args{"selector": "p"}).has("is not a frame")
	s.ok("browser_switch_frame", args{"selector": "iframe"})
	s.ok("browser_get_text", nil).has("Inner page").lacks("Outer page")
	s.ok("browser_switch_frame", args{"selector": "#deep"})
	s.click("#name")
	s.fill("#name", "Ada")
	s.ok("browser_press_key", args{"key": "Backspace"})
	s.expect("document.querySelector('#name').value", `"Ad"`)
	s.ok("browser_screenshot", args{"selector": "#box"}).picture(40, 30, "blue")
	s.ok("browser_switch_frame", nil)
	s.ok("browser_get_text", nil).has("Outer page")

	s.ok("browser_switch_frame", args{"selector": "iframe"})
	s.ok("browser_refresh", nil)
	s.ok("browser_get_text", nil).has("Outer page")
}

func TestFramesAndShadowRootsAreUsableByRef(t *testing.T) {
	t.Parallel()
	button := func(name string) string {
		return fmt.Sprintf(`<button onclick='this.textContent+=&quot; done&quot;'>%s</button>`, name)
	}
	far := serve(t, pages{"/": button("Cross") + `<iframe src=/nested></iframe>`, "/nested": button("Nested")})
	s := browsePage(t, `<iframe width=500 height=250 src="`+far.otherSite()+`"></iframe>
		<iframe srcdoc="<button onclick=this.textContent+=atob(/IGRvbmU=/.source)>Srcdoc</button>"></iframe>
		<div><template shadowrootmode=open>`+button("Open")+`</template></div>
		<div><template shadowrootmode=closed>`+button("Closed")+`<x-in><template shadowrootmode=closed>`+button("Deeper")+`</template></x-in></template></div>
		<x-slot><template shadowrootmode=closed><button onclick="this.append(' done')"><slot></slot></button></template>Slotted</x-slot>`)
	before := s.snapshot()
	for _, name := range []string{"Cross", "Nested", "Srcdoc", "Open", "Closed", "Deeper", "Slotted"} {
		ref := before.ref(`button "` + name + `"`)
		s.click(ref).has(`+ button "` + name + ` done" ` + ref)
	}
	s.click("text=Nested").has("Nested done done")
	s.ok("browser_find_elements", args{"selector": "button"}).has("Open done")
}

func TestAnotherSitesFrame(t *testing.T) {
	t.Parallel()
	widget := serve(t, pages{"/": `<button onclick="fetch('/go').then(() => { for (;;); })">Loop</button>`, "/plain": "plain"})
	s := browseFull(t, widget.otherSite()+"/plain")
	s.ok("browser_set_cookie", args{"name": "own", "value": "1"})
	s.ok("browser_navigate", args{"url": serve(t, pages{"/": `<iframe src="` + widget.otherSite() + `"></iframe>`}).URL})

	tabs := len(s.listedTabs())
	s.ok("browser_pdf", args{"save_path": "framed.pdf"})
	if after := len(s.listedTabs()); after != tabs {
		t.Errorf("%d tabs before printing, %d after", tabs, after)
	}

	s.ok("browser_switch_frame", args{"selector": "iframe"})
	s.ok("browser_set_cookie", args{"name": "framed", "value": "1", "secure": true})
	s.expect("document.cookie", `"framed=1"`)
	s.ok("browser_get_cookies", nil).has("framed").lacks("own")
	s.ok("browser_switch_frame", nil)

	s.call("browser_click", args{"selector": "text=Loop"})
	s.fails("browser_wait", args{"selector": "text=Loop", "condition": "gone"}).has("A frame in tab", "stuck")
	s.fails("browser_screenshot", nil).has("A frame in tab", "stuck")
}
