//go:build integration

package tests

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func withoutRefs(text string) string { return regexp.MustCompile(`@e\d+`).ReplaceAllString(text, "@e") }

func TestSnapshotFormat(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<h1>Order</h1><p>See <a href=/t>the <b>terms</b></a>, and <i>then</i> pay.
		<p><label>Email <input type=email required value=alice@example.com></label>
		<input type=checkbox id=g checked><label for=g>Gift wrap</label>
		<button aria-label=Close disabled>×</button> <img alt="A teapot">
		<select aria-label=Size><option>S<option selected>M</select>
		<table><tr><th>Id<th>Total<th><tr><td>ORD-17<td>$51<td><button>Edit</button></table>
		<details><summary>More</summary>Folded away</details><pre>a
  b</pre><p role=alert>Card declined`)
	const wanted = `heading "Order"
See link "the terms" @e, and then pay.
textbox "Email" @e value="alice@example.com" required
checkbox "Gift wrap" @e checked
button "Close" @e disabled text="×"
img "A teapot"
combobox "Size" @e value="M" options=["S","M"]
| Id | Total |
| ORD-17 | $51 | button "Edit" @e
button "More" @e collapsed
a
  b
alert: Card declined`
	first := s.snapshot().content()
	if withoutRefs(first) != wanted {
		t.Errorf("the snapshot is\n%s", first)
	}
	if again := s.snapshot().content(); again != first {
		t.Errorf("refs changed:\n%s", again)
	}
	s.ok("browser_snapshot", args{"interactive_only": true}).has(`link "the terms"`, "ORD-17").lacks("then pay", "Card declined")
	s.ok("browser_snapshot", args{"selector": "table"}).has("ORD-17").lacks("Order")
}

func TestHiddenTextIsLeftOut(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<p>shown one<p hidden>secret<p style="visibility:hidden">secret <b style="visibility:visible">shown two</b>
		<div style="opacity:0"><p>secret</div><p style="font-size:0">secret<p style="position:absolute;left:-9999px">secret
		<div style="height:0;overflow:hidden">secret</div><p style="position:absolute;width:1px;height:1px;overflow:hidden">secret</p>
		<p style="text-indent:-9999px">secret</p><p style="color:transparent">secret</p><p style="transform:scale(0)">secret</p>
		<template>secret</template><noscript>secret</noscript><dialog>secret</dialog><div hidden=until-found>secret</div>
		<p aria-hidden=true>shown three<div style="display:contents">shown four</div><svg><text y=20>shown five</text><desc>secret</desc></svg>
		<p style="background:linear-gradient(red,blue);background-clip:text;color:transparent">shown six
		<div style="height:3000px"></div><div style="content-visibility:auto"><p>shown seven</div>`)
	for _, r := range []reply{s.snapshot(), s.ok("browser_get_text", nil), s.ok("browser_get_text", args{"format": "markdown"})} {
		r.has("shown one", "shown two", "shown three", "shown four", "shown six", "shown seven").lacks("secret")
	}
	s.snapshot().has("shown five")
}

func TestUnmarkedControlsGetRefsAndNames(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<div onclick="this.textContent='Opened'" style="cursor:pointer"><span>Open card</span></div>
		<label>Nickname <input></label><label>Avatar <input type=file hidden></label>
		<label><input type=checkbox style="display:none"><span>Dark mode</span></label>
		<div contenteditable aria-label=Notes><p>Hi</div><input placeholder=Search><button><svg width=9 height=9><title>Trash</title></svg></button>`)
	seen := s.snapshot().has(`textbox "Nickname" @e`, `textbox "Notes" @e`, `textbox "Search" @e`, `button "Trash" @e`)
	s.click(seen.ref(`clickable "Open card"`)).has(`+ clickable "Opened"`)
	s.fill(seen.ref(`checkbox "Dark mode"`), "true").has("checked")
	for _, selector := range []string{seen.ref(`button "Avatar"`), "text=Avatar"} {
		s.ok("browser_upload_file", args{"selector": selector, "path": s.scratchFile("me.png", "png")})
		s.expect("document.querySelector('[type=file]').files[0].name", `"me.png"`)
	}
}

func TestQueryGivesARowWithItsOwnControls(t *testing.T) {
	t.Parallel()
	var rows, cards strings.Builder
	for i := range 5000 {
		fmt.Fprintf(&rows, `<tr><td>ORD-%d.<td><button onclick="out.textContent='editing %[1]d'">Edit</button>`, i)
	}
	for i := range 3 {
		fmt.Fprintf(&cards, `<div><h3>Tea %d</h3><p>Price %[1]d</p><button>Buy %[1]d</button></div>`, i)
	}
	s := browsePage(t, "<p id=out></p><table>"+rows.String()+"</table>"+cards.String())
	found := s.ok("browser_snapshot", args{"query": "ord-4321."})
	if withoutRefs(found.content()) != `| ORD-4321. | button "Edit" @e` {
		t.Errorf("the row is\n%s", found.text)
	}
	s.click(found.ref("Edit")).has("+ editing 4321")
	s.ok("browser_snapshot", args{"query": "Tea 1"}).has("Price 1", "Buy 1").lacks("Buy 0", "Buy 2")
	s.ok("browser_snapshot", args{"query": "coffee"}).has("Nothing visible")
}

func TestLongPageIsWholeCompactAndPaged(t *testing.T) {
	t.Parallel()
	s := browse(t, serveManual(t)+"/library/stdtypes.html")
	whole := s.ok("browser_snapshot", args{"max_chars": 2_000_000}).has("Found a bug").content()
	plain, _ := strconv.Atoi(s.script("return new Blob([document.body.innerText]).size").content())
	if ratio := float64(len(whole)) / float64(plain); ratio > 1.4 || ratio < 0.9 {
		t.Errorf("the snapshot is %.2f times the plain text", ratio)
	}
	first := s.snapshot()
	if len([]rune(first.text)) > 16_000 || !strings.HasPrefix(first.text, "Cut:") {
		t.Errorf("a reply of %d bytes starts %.100q", len(first.text), first.text)
	}
	rest := s.ok("browser_snapshot", args{"offset": first.match(`offset=(\d+)`), "max_chars": 2_000_000})
	if first.content()+rest.content() != whole {
		t.Error("the pages do not add up to the whole")
	}
}
