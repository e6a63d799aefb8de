//go:build integration

package tests

import "testing"

// devtools/page/accessibility*.ts rely on private parts of axe-core. If an upgrade
// changed one, audits could turn slow or lose their time limit with no other test failing.
func TestAxeCoreStillWorksAsOurPatchesAssume(t *testing.T) {
	t.Parallel()
	s := browse(t, serve(t, pages{
		"/axe.js": respond(200, "text/javascript; charset=utf-8", readFile(t, "../devtools/page/dist/axe.min.js")),
		"/": `<!doctype html><main><p id=shown>Shown</p><p id=hidden>Hidden</p></main><script src=/axe.js></script><script>
			async function brokenAssumptions() {
				const main = document.querySelector("main"), seen = {};
				const spy = (name, target, method) => {
					const original = target[method];
					seen[name] = false;
					target[method] = function (...args) { seen[name] = true; return original.apply(this, args) };
				};
				axe.setup(document.createElement("div"));
				Object.defineProperty(main, "childNodes", { value: [shown] });
				const tree = (axe._tree = axe.utils.getFlattenedTree());
				const index = axe._cache.get("nodeMap");
				seen["the index is built from childNodes"] = index.has(shown) && !index.has(hidden);
				const added = new axe.VirtualNode(hidden, index.get(main), "shadow");
				seen["a VirtualNode enters the index"] = index.get(hidden) === added && added.shadowId === "shadow" && added.parent === index.get(main);
				spy("nodes are looked up in nodeMap", index, "get");
				spy("the grid is built with a tree walker", document, "createTreeWalker");
				spy("a rule's matches is called", axe._audit.rules.find((rule) => rule.id === "color-contrast"), "matches");
				const check = axe._audit.checks["color-contrast"], evaluate = check.evaluate;
				seen["a check's evaluate is called, on our _tree"] = false;
				check.evaluate = function (...args) { seen["a check's evaluate is called, on our _tree"] = axe._tree === tree; return evaluate.apply(this, args) };
				seen["a check that needs every element has after"] = typeof axe._audit.checks["heading-order"].after === "function";
				await axe.runPartial(document, { preload: false });
				return Object.keys(seen).filter((name) => !seen[name]);
			}</script>`,
	}).URL)
	s.expect("brokenAssumptions()", "[]")
}
