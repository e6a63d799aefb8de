//go:build integration

package tests

import "testing"

func TestSelectorForms(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<body onclick="out.textContent = 'hit ' + event.target.closest('[id]').id">
		<button id=ghost class=go hidden>Go</button><button id=go class=go><span>Go</span></button><button id=back>Go back</button>
		<button id=a>Remove</button><button id=b>Remove</button><button id=q>Say "hi" ]</button>
		<label for=mail>Email</label><input id=mail><input id=again aria-label="Email again"><input id=send type=button value=Send><p id=out>`)
	for _, c := range [][2]string{
		{".go", "go"}, {"text=go back", "back"}, {"text=Go", "go"}, {"label=Email", "mail"}, {"label=again", "again"},
		{`role=button[name="Go back"]`, "back"}, {`role=button[name="Say \"hi\" ]"]`, "q"}, {"text=Send", "send"},
	} {
		s.click(c[0]).has("+ hit " + c[1])
	}
	ambiguous := s.fails("browser_click", args{"selector": "text=Remove"}).has("matches 2 elements")
	s.expect("out.textContent", `"hit send"`)
	s.click(ambiguous.match(`Remove.*\n.*(@e\d+)`)).has("+ hit b")
	s.fails("browser_get_text", args{"selector": "#missing"}).has("Element not found")
	s.fails("browser_click", args{"selector": "button:::"}).has("not valid CSS")
	s.fails("browser_click", args{"selector": "@e99999999"}).has("never given out")
}

func TestNestedRolesAreNamedApart(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<div role=tree><div role=treeitem id=home>Home<div role=group>
			<div role=treeitem id=papers><b>Old</b> papers<div role=group><div role=treeitem id=letter>Letter</div></div></div></div></div></div>
		<div role=button id=card>Card <button id=delete>Delete</button></div>`)
	for selector, id := range map[string]string{
		`role=treeitem[name="Home"]`: "home", `role=treeitem[name="papers"]`: "papers", `role=treeitem[name="Lett"]`: "letter",
		`role=button[name="Card Delete"]`: "card", `role=button[name="Delete"]`: "delete",
	} {
		s.ok("browser_find_elements", args{"selector": selector}).has(`"id":"` + id + `"`).lacks(`"index":1`)
	}
}

func TestAnOpenTreeItemIsClickedOnItsOwnRow(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<p id=out style=height:900px></p><ul role=tree onclick="out.textContent = event.target.firstChild.data">
		<li role=treeitem>Work<ul role=group>`+repeated(100, "<li role=treeitem>File %d")+`</ul></ul>`)
	s.click(`role=treeitem[name="Work"]`)
	s.expect("out.textContent", `"Work"`)
}

func TestClosedRootsInsideClosedRoots(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<p id=out></p><x-box id=host></x-box><script>
		let at = host;
		for (let i = 0; i < 30; i++) {
			const root = at.attachShadow({mode: 'closed'});
			root.innerHTML = '<button onclick="out.textContent = this.textContent">Level ' + i + '</button><x-box></x-box>';
			at = root.lastChild;
		}</script>`)
	s.click("text=Level 29")
	s.expect("out.textContent", `"Level 29"`)
}

func TestStaleRefsAreErrors(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<div id=box><button>Inner</button></div><button onclick="box.innerHTML = '<button>Inner</button>'">Swap</button>`)
	before := s.snapshot()
	inner, swap := before.ref(`"Inner"`), before.ref(`"Swap"`)
	s.click(swap).has(`+ button "Inner"`)
	s.fails("browser_click", args{"selector": inner}).has("stale")
	s.click(swap)
	s.ok("browser_refresh", nil)
	s.snapshot().lacks(inner+"\n", swap+"\n")
	s.fails("browser_click", args{"selector": swap}).has("stale")
}
