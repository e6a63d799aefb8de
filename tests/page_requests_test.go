//go:build integration

package tests

import (
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func TestAPagesOwnRequestsCannotReachAControlPort(t *testing.T) {
	t.Parallel()
	s := start(t, writable)
	s.ok("browser_open", nil)
	announced := readFile(t, filepath.Join(s.profileInUse(), "WebDriverBiDiServer.json"))
	control := "127.0.0.1:" + regexp.MustCompile(`"ws_port":\s*(\d+)`).FindStringSubmatch(announced)[1]
	site := serve(t, pages{"/hop": redirect("http://" + control + "/redirected"), "/socket": echoSocket, "/": strings.ReplaceAll(`<img src=http://CONTROL/image><script>
		const reach = url => fetch(url, {mode: 'no-cors'}).then(() => 'reached', () => 'failed');
		const connect = url => new Promise(done => Object.assign(new WebSocket(url), {onopen: () => done('reached'), onerror: () => done('failed')}));
		const tried = Promise.all([reach('http://CONTROL/fetch'), reach('/hop'), connect('ws://CONTROL/socket'), reach('data:,a'), connect('/socket')])
		</script>`, "CONTROL", control)})
	r := s.ok("browser_navigate", args{"url": site.URL})
	for _, path := range []string{"/image", "/fetch", "/redirected", "/socket"} {
		r = s.awaitNotice(r, control+path+": this port controls")
	}
	s.expect("tried.then(all => all.join())", `"failed,failed,failed,reached,reached"`)
}
