//go:build integration

package tests

import "testing"

func TestKeysAndChords(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<div id=pad>Pad</div><input value="some text">`)
	s.ok("browser_press_key", args{"key": "Ctrl+A", "selector": "input"})
	for _, key := range []string{"é", "+", "shift+b", "space"} {
		s.ok("browser_press_key", args{"key": key})
	}
	s.expect("document.querySelector('input').value", `"é+B "`)
	s.fails("browser_press_key", args{"key": "banana"}).has("pageup", "arrowleft")
	s.fails("browser_press_key", args{"key": "a", "selector": "#pad"}).has("keyboard focus")
}
