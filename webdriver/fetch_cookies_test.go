package webdriver

import (
	"testing"

	"mcp-server-webdriver/internal/web"
)

func TestCookieHeader(t *testing.T) {
	cookies := []Cookie{
		{Name: "wide", Value: "1", Domain: ".shop.test", Path: "/"},
		{Name: "host", Value: "2", Domain: "shop.test", Path: "/"},
		{Name: "deep", Value: "3", Domain: "shop.test", Path: "/cart", Secure: true},
		{Name: "expired", Value: "4", Domain: "shop.test", Path: "/", Expiry: 1},
	}
	for address, want := range map[string]string{
		"https://SHOP.test:8443/cart/1": "deep=3; wide=1; host=2",
		"http://shop.test/cart":         "wide=1; host=2",
		"https://shop.test/carts":       "wide=1; host=2",
		"https://a.shop.test":           "wide=1",
		"https://myshop.test/":          "",
	} {
		if got := cookieHeader(cookies, web.Address(address)); got != want {
			t.Errorf("%s gets %q, want %q", address, got, want)
		}
	}
}
