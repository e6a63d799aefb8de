//go:build integration

package tests

import (
	"fmt"
	"testing"
)

// BenchmarkAge times the same round of calls in a new tab, and again when that tab has shown many pages without a pause.
func BenchmarkAge(b *testing.B) {
	const roundsTimed, roundsBetween = 30, 800
	site := serve(b, pages{"/": `<form onsubmit="return false"><label>Name <input></label><input type=password value=hunter2222>
		<button onclick="console.error('Failed'); fetch('/missing')">Go</button></form><iframe srcdoc="Framed"></iframe>` + repeated(100, `<p><a href="#%[1]d">Link %[1]d</a>`)})
	s := start(b, writable)
	s.ok("browser_open", nil)
	shown := 0
	play := func(s *server, rounds int) {
		for range rounds {
			shown++
			s.ok("browser_navigate", args{"url": fmt.Sprint(site.URL, "/?", shown)})
			s.snapshot()
			s.fill("label=Name", "Ada")
			s.click("button")
		}
	}
	timed := func(b *testing.B) {
		for b.Loop() {
			play(s.in(b), roundsTimed)
		}
		b.ReportMetric(float64(b.Elapsed())/float64(b.N*roundsTimed), "ns/op")
		b.ReportMetric(s.proportionalMB(s.firefoxGroup()), "with-browser-MB")
	}
	b.Run("new", timed)
	b.Run("old", func(b *testing.B) {
		play(s.in(b), roundsBetween)
		timed(b)
	})
}
