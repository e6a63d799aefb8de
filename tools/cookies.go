package tools

import (
	"context"

	"mcp-server-webdriver/webdriver"
)

var _ = define(spec{
	Name: "browser_get_cookies", Set: Standard,
	Description: "The current page's cookies, HttpOnly ones included. Values are masked.",
	Details:     "The operator's `--reveal-secrets` shows the values.",
}, func(ctx context.Context, c *call, _ paging) error {
	cookies, err := c.Frame.Cookies(ctx)
	if err != nil {
		return err
	}
	for i, cookie := range cookies {
		c.masker.Learn("cookie", cookie.Name+"="+cookie.Value)
		masker := c.verbatimFrom(c.Frame.URL())
		if cookie.HTTPOnly { // a handle would let a script have it
			masker = c.host.masker
		}
		cookies[i].Value = masker.Whole(cookie.Value)
	}
	return c.JSON(cookies)
})

var _ = define(spec{
	Name: "browser_set_cookie", Set: Standard, Effect: writes,
	Description: "Set a cookie, by default for the current host.",
}, func(ctx context.Context, c *call, in struct {
	Name   string `json:"name" required:"" max:"4096" sent:"cookie"`
	Value  string `json:"value" required:"" max:"4096" sent:"cookie"`
	Domain string `json:"domain" max:"255"`
	Path   string `json:"path" default:"/" max:"1024"`
	Secure bool   `json:"secure"`
}) error {
	c.masker.Learn("cookie", in.Name+"="+in.Value)
	err := c.Frame.SetCookie(ctx, webdriver.Cookie{Name: in.Name, Value: in.Value, Domain: in.Domain, Path: in.Path, Secure: in.Secure})
	if err == nil {
		c.Say("Set the cookie %s.", own(in.Name))
	}
	return err
})
