//go:build linux

package firefox

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

func TestRemoteGivesBackASessionThatItCannotUse(t *testing.T) {
	for socket, want := range map[string]string{"true": "must support WebDriver BiDi", `"ws://HOST/bidi"`: "BiDi address"} {
		var deleted atomic.Bool
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if _, password, _ := r.BasicAuth(); password != "hunter2" {
				t.Errorf("%s came without the password", r.URL)
			}
			if r.Method == http.MethodDelete && r.URL.Path == "/wd/hub/session/1" {
				deleted.Store(true)
			}
			fmt.Fprintf(w, `{"value":{"sessionId":"1","capabilities":{"webSocketUrl":%s}}}`, strings.Replace(socket, "HOST", r.Host, 1))
		}))
		defer server.Close()
		_, err := Remote(t.Context(), "http://ada:hunter2@"+server.Listener.Addr().String()+"/wd/hub", Options{})
		wantError(t, err, want)
		if !deleted.Load() || strings.Contains(fmt.Sprint(err), "hunter2") {
			t.Errorf("deleted = %v, error = %v", deleted.Load(), err)
		}
	}
}
