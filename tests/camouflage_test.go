//go:build integration

package tests

import "testing"

func TestTextInTheColourOfItsBackgroundIsNotListed(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<style>.w { color: white } .over { position: relative } .fill { position: absolute; inset: 0; width: 100%; height: 100%; z-index: -1 }
		.veil::before { content: ""; position: absolute; inset: 0; background: navy; z-index: -1 }</style>
		<p class=w>Unseen1 <b style="color:black">Child</b></p><div style="background:#123"><p><span style="color:#112234">Unseen2</span></div>
		<p style="color:oklch(.5 .1 20);background:oklch(.5 .1 20)">Unseen3</p><p style="-webkit-text-fill-color:white">Unseen4</p>
		<div style="background:linear-gradient(red,blue)"><p class=w>Gradient</div><div style="background:#0008"><p class=w>Tinted</div>
		<p class=w style="text-shadow:0 0 2px black">Shadow<p class=w style="-webkit-text-stroke:1px black">Stroke
		<p class=w style="box-shadow:inset 0 0 0 99px black">Inset<p class=w style="mix-blend-mode:difference">Blended
		<p style="background:red;color:red;background-clip:text">Clipped<p class="w over veil">Veiled</p>
		<div style="background:white;height:0;margin-bottom:40px"><p style="color:#ccc">Pale</div><div style="height:3000px"></div>
		<div class=over><div class=fill style="background:black"></div><p class=w>Sibling</div>
		<div class=over><canvas class=fill></canvas><p class=w>Picture</div>
		<div style="background:black;height:0"><p style="margin:0">Overflowing</div>`)
	for _, seen := range []reply{s.snapshot(), s.ok("browser_get_text", args{"selector": "body"})} {
		seen.lacks("Unseen").has("Child", "Gradient", "Tinted", "Shadow", "Stroke", "Inset", "Blended", "Clipped", "Veiled", "Pale", "Sibling", "Picture", "Overflowing")
	}
}
