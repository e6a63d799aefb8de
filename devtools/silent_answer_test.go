package devtools

import "testing"

func TestErrorInside(t *testing.T) {
	for body, want := range map[string]string{
		`{"errors":[{"message":"no field"}],"data":null}`:                        "no field",
		`{"jsonrpc":"2.0","id":1,"error":{"code":-32601,"message":"no method"}}`: "no method",
		`[{"result":{"data":1}},{"error":{"json":{"message":"UNAUTHORIZED"}}}]`:  "UNAUTHORIZED",
		`{"success":false,"message":"out of stock"}`:                             "out of stock",
		`{"error":"bad token"}`:                       "bad token",
		`{"data":{"me":1},"errors":[]}`:               "",
		`{"ok":true,"error":null}`:                    "",
		`{"ok":false}`:                                "",
		`{"id":4,"job":"backup","error":"disk full"}`: "",
		`[{"id":4,"status":"error","message":"disk full"},{"id":5,"error":"timeout"}]`: "",
		`{"save":"Save","error":"Something went wrong"}`:                               "",
		`"error"`: "",
	} {
		if got := errorInside([]byte(body)); got != want {
			t.Errorf("%s gives %q, want %q", body, got, want)
		}
	}
}
