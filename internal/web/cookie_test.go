package web

import (
	"testing"
	"time"
)

func TestParseSetCookie(t *testing.T) {
	now := time.Unix(1000, 0)
	for _, c := range []struct {
		from, line string
		want       Cookie // zero if it is to be ignored
	}{
		{"https://a.shop.test/cart/items", `id={"a": 1}`, Cookie{Name: "id", Value: `{"a": 1}`, Domain: "a.shop.test", Path: "/cart"}},
		{"https://A.shop.test", "id=1; domain=SHOP.test; secure; httponly; samesite=lax; max-age=5",
			Cookie{Name: "id", Value: "1", Domain: ".shop.test", Path: "/", Secure: true, HTTPOnly: true, SameSite: "Lax", Expiry: 1005}},
		{"https://shop.test/", "id=; Expires=Thu, 01 Jan 1970 00:00:00 GMT", Cookie{Name: "id", Domain: "shop.test", Path: "/", Expiry: 1}},
		{"http://127.0.0.1/", "id=1; Domain=127.0.0.1; Secure", Cookie{Name: "id", Value: "1", Domain: "127.0.0.1", Path: "/", Secure: true}},
		{"http://127.0.0.1/", "id=1; Domain=0.1", Cookie{}},
		{"https://shop.co.uk/", "id=1; Domain=co.uk", Cookie{}},
		{"https://myshop.test/", "id=1; Domain=shop.test", Cookie{}},
		{"https://shop.test/", "id=1; Domain=a.shop.test", Cookie{}},
		{"http://shop.test/", "id=1; Secure", Cookie{}},
		{"https://shop.test/", "id=1; SameSite=None", Cookie{}},
		{"https://shop.test/", "__Host-id=1; Secure", Cookie{}},
	} {
		got, rejected := ParseSetCookie(Address(c.from), c.line, now)
		ok := rejected == ""
		if ok != (c.want != Cookie{}) || (ok && got != c.want) {
			t.Errorf("%s from %s gives %+v, %v; want %+v", c.line, c.from, got, ok, c.want)
		}
	}
}
