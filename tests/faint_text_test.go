//go:build integration

package tests

import "testing"

func TestFaintTextAndWhiteDrawnTextAreLeftOut(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<p style="color:rgba(0,0,0,.01)">faint</p><p style="color:rgba(0,0,0,.4)">grey</p>
		<svg height=30><text y=20 fill=white>blank</text></svg><svg height=30><text y=20>inked</text></svg>
		<svg height=30><rect width=99 height=30 /><text y=20 fill=white>badge</text></svg>
		<svg height=30><text y=20 fill=white stroke=black>outlined</text></svg>`)
	s.snapshot().has("grey", "inked", "badge", "outlined").lacks("faint", "blank")
}
