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

// No interception sees these requests. It is Firefox's own rule that stops them, which none of our prefs may lift.
func TestAPublicSitesWorkersCannotReachThisMachine(t *testing.T) {
	t.Parallel()
	local := serve(t, pages{})
	worker := `fetch('` + local.URL + `/worker', {mode: 'no-cors', signal: AbortSignal.timeout(2000)}).catch(() => {}).then(() => fetch('/tried'))`
	public := serve(t, pages{"/shared.js": worker, "/service.js": worker, "/": `Public<object data=` + local.URL + `/object></object>
		<script>const shared = new SharedWorker('/shared.js'); navigator.serviceWorker.register('/service.js')</script>`})
	s := start(t, "--pref", "network.lna.address_space.public.override="+strings.TrimPrefix(public.URL, "http://"))
	s.ok("browser_open", args{"url": public.URL})
	eventually(t, "both workers had tried", func() bool { return len(public.requests("GET /tried")) >= 2 })
	if reached := local.requests(""); len(reached) > 0 {
		t.Errorf("reached: %q", reached)
	}
}
