//go:build integration

package tests

import (
	"fmt"
	"testing"
	"time"
)

func TestFillTellsAMaskFromAChange(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<input oninput="value = dataset.shows">`)
	for _, c := range []struct {
		typed, shown string
		same         bool
	}{
		{"1234.5", "$1,234.50", true}, {"1234,5", "1.234,5 €", true}, {"1234", "1,234", true}, {"1.5", "1.500", true}, {"-7", "-$7.00", true},
		{"5551234567", "+1 (555) 123-4567", true}, {"4111 1111", "41111111", true}, {"05062020", "05.06.2020", true}, {"de8937", "DE89 37", true},
		{"-7", "7", false}, {"7", "-7", false}, {"12,5", "125", false}, {"12.50", "1.250", false}, {"1234", "12,34", false}, {"1.234", "1,234", false},
		{"1/12/2020", "11/22/020_", false}, {"a+b@x.org", "ab@x.org", false}, {"Mary Ann", "MaryAnn", false},
	} {
		s.ok("browser_execute_js", args{"script": fmt.Sprintf("document.querySelector('input').dataset.shows = %q", c.shown)})
		if r := s.call("browser_fill", args{"selector": "input", "value": c.typed}).has(c.shown); r.failed == c.same {
			t.Errorf("%q shown as %q:\n%s", c.typed, c.shown, r.text)
		}
	}
}

func TestFillSeesWhatLeavingAFieldDoes(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<input id=count role=spinbutton onblur="value = Math.min(value, 10)"><input id=word onblur="value = value.slice(0, 3)">
		<button onclick="document.title = 'sent'">Send</button>`)
	s.fails("browser_fill", args{"selector": "#count", "value": "50"}).has(`value="10"`)
	s.fill("#count", "5")
	s.expect("document.activeElement.id", `"count"`)
	s.fails("browser_fill_form", args{"fields": []args{{"selector": "#word", "value": "longer"}}, "submit": "button"}).has(`value="lon"`)
	s.expect("document.title", `""`)
}

func TestFillFieldsInParts(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<p id=code oninput="event.target.nextSibling?.focus()"><input maxlength=1><input maxlength=1><input maxlength=1></p>
		<span id=day role=spinbutton contenteditable onkeydown="event.key == 'Delete' ? code.firstChild.focus() : textContent = event.key; return false">dd</span>
		<p id=level role=slider tabindex=0 aria-valuenow=0 onkeydown="requestAnimationFrame(() => ariaValueNow = +ariaValueNow + 2)">Level</p>`)
	s.fails("browser_fill", args{"selector": "#code input", "value": "1234"}).has("maxlength")
	s.fill("#code input", "123")
	s.fill("#day", "4")
	s.fill("#level", "84")
	s.expect("[[...code.children].map(box => box.value).join(), day.textContent, level.ariaValueNow]", `["1,2,3","4","84"]`)
}

func TestFieldsUnderADrawingAreSeen(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<label><span style="position:absolute;width:1px;height:1px;overflow:hidden"><input type=checkbox></span>Agree</label>
		<div style="cursor:text;border:solid"><div style="opacity:0"><b></b><input aria-label=Town></div></div>
		<div style="cursor:pointer;padding:9px"><input type=range aria-label=Volume style="position:absolute;clip:rect(0,0,0,0)"></div>
		<div style="opacity:0"><input aria-label=Trap></div><div tabindex=0></div>
		<div contenteditable aria-label=Story><span contenteditable=false style="pointer-events:none">Write here</span></div>
		<style>[for]::after { content: ":" }</style><label for=n>Name</label><input id=n><button style="text-transform:uppercase">Send</button>`)
	seen := s.snapshot().has(`textbox "Name:"`, `button "SEND"`).lacks("Trap", "clickable", "Write here")
	s.ok("browser_fill_form", args{"fields": byRef(seen, [2]string{`checkbox "Agree"`, "true"}, [2]string{`"Town"`, "Bern"}, [2]string{`"Volume"`, "42"})})
	s.expect("[...document.querySelectorAll('input')].slice(0, 3).map(i => i.checked || i.value)", `[true,"Bern","42"]`)
}

func TestComboBoxThatRefusesASimilarChoice(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<p role=listbox><b role=option onclick="document.title = 'stranger'">Niger</b></p>
		<div><button role=combobox onclick="list.hidden = false"></button></div>
		<div id=list role=listbox hidden onclick="hidden = true"><p role=option>Niger<p role=option>Nigeria<p role=option>Guinea<p role=option>Guinea-Bissau</div>`)
	for _, c := range [][2]string{{"Nigeria", "Niger"}, {"Niger", "Nigeria"}, {"Guinea-Bissau", "Guinea"}, {"Guinea", "Guinea-Bissau"}} {
		s.ok("browser_execute_js", args{"script": fmt.Sprintf("document.querySelector('button').textContent = %q", c[0])})
		s.fails("browser_fill", args{"selector": "button", "value": c[1]}).has("did not keep the choice")
	}
	s.expect("document.title", `""`)
}

func TestComboBoxForSeveralChoices(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<div><span id=chips>Tea</span><input role=combobox autocomplete=new-password aria-controls=list onclick="show(true)" onblur="show(false); value = ''"></div>
		<div id=list role=listbox hidden onmousedown="return false"><p role=option>Tea<p role=option>Milk</div><script>
		const chosen = new Set(['Tea']), box = document.querySelector('input');
		function show(open) { list.hidden = !open; box.ariaExpanded = open }
		list.onclick = ({target: {innerText}}) => { chosen.delete(innerText) || chosen.add(innerText); chips.textContent = [...chosen]; box.value = '' }</script>`)
	s.fill("input", "Milk").has("+ Tea,Milk").lacks("option")
	s.fill("input", "Tea")
	s.expect("[[...chosen].sort(), list.hidden]", `[["Milk","Tea"],true]`)
}

func TestComboBoxWithVirtualRowsThatHaveNoRole(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<div><input role=combobox readonly aria-controls=list onclick="popup.hidden = false; draw()"></div>
		<div id=popup hidden><div id=list role=listbox style="height:0;overflow:hidden"><p role=option>0</div>
		<div id=pane style="height:100px;overflow:auto" onscroll="draw()"><div id=rows style="height:1000px;box-sizing:border-box"></div></div></div><script>
		function draw() {
			const first = Math.floor(pane.scrollTop / 20);
			rows.style.paddingTop = first * 20 + 'px';
			rows.innerHTML = [0, 1, 2, 3, 4].map(i => '<div style="height:20px;cursor:pointer">Item ' + (first + i) + '</div>').join('');
		}
		rows.onclick = e => { document.querySelector('input').value = e.target.innerText; popup.hidden = true }</script>`)
	s.fill("input", "Item 33").has(`value="Item 33"`)
}

func TestAFieldsPopupGivesWay(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<input onfocus="calendar.hidden = false" onblur="calendar.hidden = true">
		<div id=calendar hidden style="position:absolute;width:300px;height:200px;background:white">May</div><p><button onclick="textContent = 'Sent'">Send</button>`)
	s.fill("input", "6 May")
	s.click("button").has(`+ button "Sent"`)
}

func TestFillAddsATag(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<div><span id=tags></span><input role=combobox onblur="if (value != 'rude') tags.append(value); value = ''"></div>`)
	s.fill("input", "urgent").has("+ urgent", "free text")
	s.fails("browser_fill", args{"selector": "input", "value": "rude"})
}

func TestAnAnswerThatIsDrawnLateIsTold(t *testing.T) {
	t.Parallel()
	s := browse(t, serve(t, pages{
		"/":     `<link rel=icon href=data:,><button onclick="fetch('/save').then(r => r.text()).then(text => setTimeout(() => out.append(text), 30))">Save</button><p id=out>`,
		"/save": after(50*time.Millisecond, respond(200, "text/plain", "Saved")),
	}).URL)
	s.click("button").has("+ Saved")
}

func TestChangesThatFadeAreTold(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<button id=save onclick="toast.hidden = false; setTimeout(() => toast.style.opacity = 1, 40)">Save</button>
		<button id=shut onclick="toast.style.opacity = 0">Shut</button>
		<button id=ask onclick="veil.hidden = false; veil.animate({opacity: [0, 1]}, 100).onfinish = () => question.hidden = false">Ask</button>
		<p id=toast hidden style="position:fixed;bottom:0;opacity:0;transition:opacity 1.4s cubic-bezier(0,1,1,0)">Saved</p>
		<div id=veil hidden style="position:fixed;inset:0"></div><p id=question hidden>Sure?`)
	s.click("#save").has("+ Saved")
	eventually(t, "the toast is opaque", func() bool {
		return s.ok("browser_execute_js", args{"script": "return getComputedStyle(toast).opacity"}).content() == `"1"`
	})
	s.click("#shut").has("- Saved")
	s.click("#ask").has("+ Sure?")
}
