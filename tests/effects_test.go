//go:build integration

package tests

import "testing"

func TestAClosedShadowRootDoesNotRepeatAnEffect(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<x-box id=host></x-box><div style="height:5000px"></div>
		<script>host.attachShadow({mode: 'closed'}).innerHTML = '<p>Inside'</script>`)
	s.script(`document.body.appendChild(document.createElement('x-late')).attachShadow({mode: 'closed'}).innerHTML = '<p>Late'`)
	s.ok("browser_scroll", args{"by": true, "y": 300})
	s.expect("scrollY", "300")
	s.snapshot().has("Inside", "Late")
}
