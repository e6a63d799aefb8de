//go:build integration

package tests

import (
	"bytes"
	"image"
	_ "image/jpeg"
	_ "image/png"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
)

// loginSite knows alice, and keeps her logged in by a cookie that outlives the browser.
func loginSite(t testing.TB) *site {
	return serve(t, pages{
		"/login": func(w http.ResponseWriter, r *http.Request) {
			if r.PostFormValue("user") == "alice" && r.PostFormValue("password") == "correct horse" {
				http.SetCookie(w, &http.Cookie{Name: "session", Value: "s3ss10n-0f-alice", HttpOnly: true, MaxAge: 3600})
				redirect("/account")(w, r)
				return
			}
			respond(200, "text/html", `<form method=post><label>User <input name=user></label>
				<label>Password <input name=password type=password></label><button>Log in</button></form>`)(w, r)
		},
		"/account": func(w http.ResponseWriter, r *http.Request) {
			if cookie, err := r.Cookie("session"); err != nil || cookie.Value != "s3ss10n-0f-alice" {
				redirect("/login")(w, r)
				return
			}
			respond(200, "text/html", "<title>Account</title><h1>Welcome, alice</h1>")(w, r)
		},
	})
}

func (s *server) logIn() reply {
	s.t.Helper()
	s.fill("input[name=user]", "alice")
	s.fill("input[name=password]", "correct horse").lacks("correct horse")
	return s.click("button")
}

func TestLogInThroughAForm(t *testing.T) {
	t.Parallel()
	site := loginSite(t)
	s := browse(t, site.URL+"/account")
	s.logIn().has(site.URL + `/account 200 "Account"`)
	s.ok("browser_get_text", nil).has("Welcome, alice")

	cookies := decoded[[]map[string]any](s.ok("browser_get_cookies", nil).lacks("s3ss10n"))
	if len(cookies) != 1 || cookies[0]["name"] != "session" || cookies[0]["httpOnly"] != true || cookies[0]["expiry"] == nil {
		t.Errorf("cookies: %v", cookies)
	}
}

func TestSkipLoginWithACookie(t *testing.T) {
	t.Parallel()
	s := browse(t, loginSite(t).URL+"/login")
	s.ok("browser_set_cookie", args{"name": "session", "value": "s3ss10n-0f-alice"}).lacks("s3ss10n")
	s.ok("browser_navigate", args{"url": "/account"}).has("Navigated to: /account", `"Account"`)
	s.fails("browser_set_cookie", args{"name": "a", "value": "b; Domain=example.com"}).has("semicolon")
}

func TestListLinks(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{"/": `<a href=/a id=first class="x y" aria-label=First>One</a><div style="opacity:0"><a href=b>Two</a></div>`})
	s := browse(t, site.URL)
	links := decoded[[]map[string]any](s.ok("browser_find_elements", args{"selector": "a"}))
	for key, wanted := range (args{"index": 0.0, "tag": "a", "text": "One", "id": "first", "class": "x y", "href": site.URL + "/a",
		"src": "", "value": "", "type": "", "name": "", "aria_label": "First", "visible": true, "untrusted": "page data"}) {
		if links[0][key] != wanted {
			t.Errorf("%s is %v, want %v", key, links[0][key], wanted)
		}
	}
	if len(links) != 2 || links[1]["visible"] != false {
		t.Errorf("a link under a transparent ancestor is not visible: %v", links)
	}
	s.ok("browser_find_elements", args{"selector": "a", "limit": 1}).lacks("/b")
	s.fails("browser_find_elements", args{"selector": "a", "limit": -1}).has("at least 0")
	if text := s.ok("browser_find_elements", args{"selector": "table"}).text; text != "[]" {
		t.Errorf("no match gives %s", text)
	}
}

func TestHoverMenu(t *testing.T) {
	t.Parallel()
	s := browse(t, serve(t, pages{
		"/": `<style>nav ul{display:none} nav:hover ul{display:block}</style><div style="height:3000px"></div>
			<nav>Products<ul><li><a href=/tea>Tea</a></ul></nav><div style="height:500px"></div>`,
		"/tea": "<title>Tea</title>",
	}).URL)
	s.click(s.ok("browser_hover", args{"selector": "nav"}).ref(`+ link "Tea"`)).has("/tea 200")
}

func TestFormWithSelectAndUpload(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{
		"/": `<form method=post action=/send enctype=multipart/form-data><input name=title value=Dear>
			<select name=size><option value=s>Small<option value=m>Medium<option value=l>Large</select>
			<input type=file name=doc style="display:none"><button>Send</button></form>`,
		"/send": "Thanks",
	})
	s := browse(t, site.URL)
	file := s.scratchFile("letter.txt", "the letter")
	s.ok("browser_fill", args{"selector": "[name=title]", "value": " Bob", "clear_first": false})
	for value, wanted := range map[string]string{"Large": `"l"`, "s": `"s"`, "1": `"m"`} {
		s.ok("browser_select", args{"selector": "select", "value": value})
		s.expect("document.forms[0].size.value", wanted)
	}
	s.ok("browser_upload_file", args{"selector": "[type=file]", "path": file})
	s.expect("document.forms[0].doc.getAttribute('style')", `"display:none"`)
	s.click("button")
	if sent := strings.Join(site.requests("POST /send"), ""); !strings.Contains(sent, "Dear Bob") || !strings.Contains(sent, "the letter") {
		t.Errorf("the site received %s", sent)
	}
}

func TestAcceptAndDismissDialogs(t *testing.T) {
	t.Parallel()
	s := browsePage(t, `<button id=c onclick="out.textContent = 'answer ' + confirm('Delete it?')">Delete</button>
		<button id=p onclick="out.textContent = 'name ' + prompt('Name?', 'nobody')">Ask</button><p id=out>`)
	s.fails("browser_accept_dialog", nil).has("No dialog")
	s.click("#c").has("A dialog is open", `confirm "Delete it?"`)
	s.ok("browser_get_title", nil) // an unrelated call neither fails nor answers it
	s.fails("browser_click", args{"selector": "#p"}).has("Delete it?", "browser_accept_dialog")
	s.ok("browser_accept_dialog", nil).has("Delete it?", "+ answer true")
	s.click("#c")
	s.ok("browser_dismiss_dialog", nil).has("Delete it?", "+ answer false")
	s.click("#p")
	s.ok("browser_accept_dialog", args{"text": "Ada"}).has("+ name Ada")
	s.click("#p")
	s.ok("browser_accept_dialog", nil).has("+ name nobody")
}

func decodeImage(t testing.TB, data []byte) image.Image {
	t.Helper()
	picture, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

// picture checks the size of the reply's image, and the colour at its middle if one is named.
func (r reply) picture(width, height int, colour string) {
	r.t.Helper()
	picture := decodeImage(r.t, r.image.Data)
	red, green, blue, _ := picture.At(width/2, height/2).RGBA()
	seen := map[[3]bool]string{{true, false, false}: "red", {false, false, true}: "blue", {true, true, true}: "white"}[[3]bool{red > 0xc000, green > 0xc000, blue > 0xc000}]
	if size := picture.Bounds().Size(); size != image.Pt(width, height) || (colour != "" && seen != colour) {
		r.t.Errorf("the image is %v and %q, want %dx%d and %q", size, seen, width, height, colour)
	}
}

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

func TestWorkInsideAFrame(t *testing.T) {
	t.Parallel()
	inner := serve(t, pages{"/": `<p>Inner page</p><iframe id=deep srcdoc="<input id=name><div id=box style='width:40px;height:30px;background:blue'></div>"></iframe>`})
	s := browsePage(t, `<p>Outer page</p><div style="height:2000px"></div><iframe height=400 src="`+inner.otherSite()+`"></iframe>`)
	s.fails("browser_switch_frame", args{"selector": "p"}).has("is not a frame")
	s.ok("browser_switch_frame", args{"selector": "iframe"})
	s.ok("browser_get_text", nil).has("Inner page").lacks("Outer page")
	s.ok("browser_switch_frame", args{"selector": "#deep"})
	s.click("#name")
	s.fill("#name", "Ada")
	s.ok("browser_press_key", args{"key": "Backspace"})
	s.expect("document.querySelector('#name').value", `"Ad"`)
	s.ok("browser_screenshot", args{"selector": "#box"}).picture(40, 30, "blue")
	s.ok("browser_switch_frame", nil)
	s.ok("browser_get_text", nil).has("Outer page")

	s.ok("browser_switch_frame", args{"selector": "iframe"})
	s.ok("browser_refresh", nil)
	s.ok("browser_get_text", nil).has("Outer page")
}
