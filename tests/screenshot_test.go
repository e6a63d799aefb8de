//go:build integration

package tests

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestScrollAndCapture(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<style>html{scroll-behavior:smooth;scrollbar-width:none} body{margin:0}</style><div style="height:1400px"></div>
		<div id=box style="width:200px;height:100px;background:red"></div>`)
	s.ok("browser_scroll", args{"y": 300})
	s.expect("scrollY", "300")
	s.ok("browser_scroll", args{"y": 100, "by": true}).has("y=400")
	s.ok("browser_scroll", args{"selector": "#box", "y": 5})
	s.expect("scrollY", "780")
	s.ok("browser_scroll", nil)
	s.expect("scrollY", "0")

	s.ok("browser_screenshot", args{"selector": "#box"}).picture(200, 100, "red")
	s.ok("browser_screenshot", args{"full_page": false}).picture(1280, 720, "white")
	whole := s.ok("browser_screenshot", args{"save_path": filepath.Join(s.output, "whole.png")})
	whole.picture(1280, 1500, "white")
	if s.outputFile("whole.png") != string(whole.image.Data) {
		t.Error("the saved file is not the image")
	}
}

func TestScreenshotsStayWithinLimits(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{
		"/tall": `<body style="margin:0"><div style="height:40000px;background:linear-gradient(red 50%,blue 50%)"><button>Top</button></div>`,
		"/noise": `<canvas id=c width=1260 height=700></canvas><script>const x = c.getContext('2d'), d = x.createImageData(1260, 700);
			d.data.forEach((_, i) => d.data[i] = i % 4 == 3 ? 255 : Math.random() * 256); x.putImageData(d, 0, 0)</script>`,
	})
	s := browse(t, site.URL+"/noise")
	if noise := s.ok("browser_screenshot", nil).image; len(noise.Data) > 700_000 || noise.MIMEType != "image/jpeg" {
		t.Errorf("%d bytes of %s", len(noise.Data), noise.MIMEType)
	}
	s.ok("browser_navigate", args{"url": "/tall"})
	s.ok("browser_screenshot", nil).has("y=0 to 3136 of 40000", "browser_scroll").picture(634, 1568, "red")
	plain, annotated := s.ok("browser_screenshot", args{"full_page": false}), s.ok("browser_screenshot", args{"full_page": false, "annotate": true})
	if decodeImage(t, plain.image.Data).At(2, 2) == decodeImage(t, annotated.image.Data).At(2, 2) {
		t.Error("no label was drawn on the button")
	}
	s.ok("browser_scroll", args{"y": 30000})
	s.ok("browser_screenshot", nil).has("y=30000").picture(634, 1568, "blue")
	s.ok("browser_emulate", args{"device": "iPad Air"})
	s.expect("devicePixelRatio", "2")
	s.ok("browser_screenshot", nil).has("of 40000").picture(404, 1568, "blue")
}

func TestScreenshotOfAQuirksModePageIsWhole(t *testing.T) {
	t.Parallel()
	page := `<html style="scrollbar-width:none"><div style="position:absolute;inset:0 0 auto;height:1500px;background:red"></div>`
	s := browse(t, serve(t, pages{"/": respond(200, "text/html", page)}).URL)
	s.ok("browser_screenshot", nil).picture(1280, 1500, "red")
	s.expect("[document.compatMode, document.documentElement.offsetHeight < 100]", `["BackCompat",true]`)
	s.script("document.querySelector('div').style.width = '1500px'")
	s.ok("browser_screenshot", nil).picture(1500, 1500, "red")
}

func TestPDFAndHighlight(t *testing.T) {
	t.Parallel()
	s := browsePageFull(t, `<button>Here</button>`)
	s.ok("browser_pdf", args{"save_path": "printed.pdf"})
	if pdf := s.outputFile("printed.pdf"); !strings.HasPrefix(pdf, "%PDF") {
		t.Errorf("not a PDF: %.20q", pdf)
	}
	s.ok("browser_highlight", args{"selector": "button"}).has(`button "Here"`)
	s.expect("getComputedStyle(document.querySelector('button')).outlineWidth", `"3px"`)
}
