//go:build integration

package tests

import (
	"strings"
	"testing"
)

const (
	unanswered = "No change was seen."
	deaf       = "Nothing listens for a click on it."
)

func TestAClickThatChangedNothingSaysThatNothingListens(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{"/inner": `<button>Framed</button>`})
	s := browsePage(t, `<div id=row><button id=lost>Dismiss</button></div><iframe src="`+site.otherSite()+`/inner"></iframe>
		<p style="margin-top: 200vh"><button id=far>Far</button>
		<script>lost.addEventListener("click", () => row.remove()); row.innerHTML += " 1 warning"</script>`)
	s.click("#lost").has(unanswered, deaf)
	s.explain("#lost", "").has(deaf)
	s.click("text=Framed").has(unanswered, deaf)
	s.click("#far").has(unanswered, deaf)
}

func TestWhateverListensIsNamed(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<div id=outer><button id=nested>Nested</button></div><button id=pressed>Pressed</button>
		<form id=form><button id=send>Send</button></form><button id=inline onclick="void 0">Inline</button>
		<button id=object>Object</button><button id=wrapper><span id=inner>Inner</span></button><div id=host>Slotted</div>
		<a id=link href="javascript:void 0">Link</a><button id=plain>Plain</button><script>let reads = 0;
		outer.addEventListener("click", () => {});
		pressed.addEventListener("pointerdown", function () {}.bind(null));
		form.addEventListener("submit", (event) => event.preventDefault());
		object.addEventListener("click", { handleEvent() {} });
		inner.addEventListener("click", () => {});
		const root = host.attachShadow({ mode: "closed" }); root.innerHTML = "<p><slot></slot></p>"; root.firstChild.onclick = () => {};
		for (const key of ["__reactProps$x", "__vnode", "__svelte_meta", "__ngContext__", "jQuery1"]) Object.defineProperty(pressed, key, { get: () => ++reads });
		</script>`)
	for selector, told := range map[string]string{
		"#nested": `click on div#outer at /:5 > outer.addEventListener(`, "#pressed": "pointerdown at /:6", "#send": "submit on form#form at /:7", "#object": "click at /:8",
		"#wrapper": "at /:9", "#host": "click on p at /:10", "#inline": "click as an attribute > void 0",
	} {
		s.click(selector).has(unanswered, told).lacks(deaf)
		s.explain(selector, "").has(told).lacks(deaf)
	}
	s.click("#link").lacks(deaf)
	s.expect("reads", "0")
	s.script(`document.addEventListener("mouseup", () => {})`)
	s.click("#plain").has("mouseup on document").lacks(deaf)
}

func TestAClickWithAnyOutcomeIsNotCalledUnanswered(t *testing.T) {
	t.Parallel()
	s := browse(t, serve(t, pages{"/ping": "", "/": `<input id=field><label id=label for=field>Name</label><canvas id=canvas></canvas>
		<button id=style onclick="this.style.color = 'red'">Style</button><button id=request onclick="fetch('/ping')">Request</button>
		<button id=focuses onclick="field.focus()">Focus</button><button id=scrolls onclick="window.scrollBy(0, 9)">Scroll</button>
		<button id=asks onclick="alert(1)">Ask</button><p style="height: 200vh">`}).URL)
	for _, id := range strings.Fields("field style label canvas request focuses scrolls asks") {
		s.click("#"+id).lacks(unanswered, "Handlers", deaf)
	}
}

func TestAnElementThatOnlyAListenerMarksGetsARef(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<style>.icon {display: inline-block; width: 16px; height: 16px} .mail {cursor: pointer}</style>
		<p><a class=on>Previous</a> March <span class="icon on" title=Like></span> <span id=late>Late</span> <span id=hovered>Hovered</span>
		<div class=mail>Ann: lunch? <span class=icon title=Star></span> <b class=on>Archive</b></div>
		<table><tr class=on><td>Soup<td><i class=on>Add</i></table>
		<ul class=on><li>One<li>Two</ul><div class=on><button>Save</button> and more</div><p id=out></p><script>
		for (const element of [document.body, ...document.querySelectorAll(".on")]) element.addEventListener("click", (event) => (out.textContent = event.target.title));
		hovered.addEventListener("mouseenter", () => {})</script>`)
	seen := s.snapshot().has(`clickable "Previous"`, `clickable "Star"`, `clickable "Archive"`, `clickable "Add"`, "row @", "Late Hovered", "\nOne\nTwo\nbutton")
	if refs := strings.Count(seen.content(), "@e"); refs != 8 {
		t.Errorf("%d refs, want 8:\n%s", refs, seen.content())
	}
	s.click(seen.ref(`clickable "Like"`)).has("+ Like")
	s.script(`late.onclick = () => {}`)
	s.snapshot().has(`clickable "Late"`)
	s.script(`late.onclick = null`)
	s.snapshot().lacks(`clickable "Late"`)
	s.expect("Object.getOwnPropertyNames(window).filter(name => name.startsWith('inspector'))", "[]")
}

func TestListenersOutlastTheBackForwardCache(t *testing.T) {
	t.Parallel()
	s := browse(t, serve(t, pages{"/": `<span id=add>Add</span><script>add.addEventListener("click", () => {})</script>`, "/next": "Next"}).URL)
	s.snapshot().has(`clickable "Add"`)
	s.ok("browser_navigate", args{"url": "/next"})
	s.script("history.back()")
	s.ok("browser_wait", args{"condition": "text:Add"})
	s.snapshot().has(`clickable "Add"`)
}

func TestExplainSaysWhyADeclarationHasNoEffect(t *testing.T) {
	t.Parallel()
	s := browse(t, serve(t, pages{
		"/":        `<link rel=stylesheet href=/app.css><div class=bar>Bar <span class=tag style="width: 9em">Tag</span></div><div class="bar flex">Flex</div>`,
		"/app.css": "* { vertical-align: baseline }\n.bar { justify-content: center; color: navy }\n.flex { display: flex }",
	}).URL)
	const reason = "justify-content has no effect on this element since it's neither a flex container nor a grid container. Try adding display:grid or display:flex.\n  .bar { justify-content: center } /app.css:2"
	s.explain(".bar:not(.flex)", "").has(reason).lacks("vertical-align has no")
	s.explain(".bar:not(.flex)", "justify-content").has(reason)
	s.explain(".bar:not(.flex)", "color").lacks("no effect")
	s.explain(".tag", "").has("width has no effect on this element since it has a display of inline.")
	s.explain(".flex", "").lacks("no effect")
}

func TestWithoutTheInspectorExplainSaysWhatIsMissing(t *testing.T) {
	s := start(t, writable, "--no-inspector")
	s.ok("browser_open", args{"url": serve(t, pages{"/": `<button>Dead</button>`}).URL})
	s.explain("button", "").has("is visible, and clicks reach it\nComponents, handlers and declarations without effect are not known without the inspector: ").lacks(deaf)
	s.click("button").has(unanswered).lacks(deaf)
}
