package tools

import (
	"context"

	"mcp-server-webdriver/internal/reply"
	"mcp-server-webdriver/internal/testgen"
	"mcp-server-webdriver/internal/toolkit"
	"mcp-server-webdriver/webdriver"
)

var _ = define(toolkit.Spec{
	Name: "browser_get_cookies", Set: toolkit.Standard, Effect: toolkit.Reads,
	Description: "The current page's cookies, HttpOnly ones included. Values are masked.",
	Details:     "The operator's `--reveal-secrets` shows the values.",
}, func(ctx context.Context, c *toolkit.Call, _ reply.Paging) error {
	cookies, err := c.Frame.Cookies(ctx)
	if err != nil {
		return err
	}
	for i, cookie := range cookies {
		c.Masker.Learn("cookie", cookie.Name+"="+cookie.Value)
		masker := c.VerbatimFrom(c.Frame.URL())
		if cookie.HTTPOnly { // a handle would let a script have it
			masker = c.Client.Masker
		}
		cookies[i].Value = masker.Whole(cookie.Value)
	}
	return c.PageJSON(cookies)
})

type cookieArgs struct {
	Name   string `json:"name" audit:"shown" required:"" max:"4096" sent:"cookie"`
	Value  string `json:"value" required:"" max:"4096" sent:"cookie"`
	Domain string `json:"domain" audit:"shown" max:"255"`
	Path   string `json:"path" audit:"shown" default:"/" max:"1024"`
	Secure bool   `json:"secure"`
}

var _ = define(toolkit.Spec{
	Name: "browser_set_cookie", Set: toolkit.Standard, Effect: toolkit.Writes,
	Description: "Set a cookie, by default for the current host.",
}, func(ctx context.Context, c *toolkit.Call, in cookieArgs) error {
	c.Masker.Learn("cookie", in.Name+"="+in.Value)
	err := c.Frame.SetCookie(ctx, webdriver.Cookie{Name: in.Name, Value: in.Value, Domain: in.Domain, Path: in.Path, Secure: in.Secure})
	if err == nil {
		c.OwnText("Set the cookie %s.", reply.Own(in.Name))
	}
	return err
}).LoggedAs(func(_ *toolkit.Call, d *testgen.Draft, in cookieArgs) {
	code := "SetCookie(webdriver.Cookie{Name: %s, Value: %s, Path: %s"
	args := []any{in.Name, &testgen.Typed{Value: in.Value, Purpose: webdriver.Purpose{Label: "cookie " + in.Name, IsSecret: true}}, in.Path}
	if in.Domain != "" {
		code, args = code+", Domain: %s", append(args, in.Domain)
	}
	if in.Secure {
		code += ", Secure: true"
	}
	d.InFrame(code+"})", args...)
})
