//go:build integration

package tests

import (
	"maps"
	"testing"

	"mcp-server-webdriver/internal/mask"
)

func (s *server) storage(arguments args) map[string]any {
	s.t.Helper()
	got := decoded[struct {
		Warning string
		Entries map[string]any
	}](s.ok("browser_get_storage", arguments))
	if got.Warning == "" || got.Entries == nil {
		s.t.Fatalf("storage lacks its warning or its entries: %+v", got)
	}
	for key, value := range got.Entries {
		if text, ok := value.(string); ok {
			got.Entries[key] = mask.Plain(text)
		}
	}
	return got.Entries
}

func (s *server) expectStorage(arguments args, wanted map[string]any) {
	s.t.Helper()
	if got := s.storage(arguments); !maps.Equal(got, wanted) {
		s.t.Errorf("storage %v is %v, want %v", arguments, got, wanted)
	}
}

func TestWebStorage(t *testing.T) {
	s := browsePage(t, `<script>localStorage.theme = "dark"; localStorage.authToken = "k3y"; sessionStorage.step = "2"</script>`)
	s.expectStorage(nil, args{"theme": "dark", "authToken": "[masked]"})
	s.expectStorage(args{"storage": "SessionStorage"}, args{"step": "2"})
	s.expectStorage(args{"key": "absent"}, args{"absent": nil})

	odd := `"'</script>😀`
	s.ok("browser_set_storage", args{"key": "__proto__", "value": odd})
	s.ok("browser_set_storage", args{"key": "empty", "value": "", "storage": "session"})
	s.expectStorage(args{"key": "__proto__"}, args{"__proto__": odd})
	s.ok("browser_set_storage", args{"key": "length", "value": "long", "storage": "session"})
	s.expectStorage(args{"storage": "s"}, args{"step": "2", "empty": "", "length": "long"})

	s.ok("browser_clear_storage", args{"key": "theme"}).has("1 entry")
	s.ok("browser_clear_storage", args{"key": "theme"}).has("0 entries")
	s.fails("browser_clear_storage", args{"storage": "sqlite"}).has("session", "indexeddb")
	s.fails("browser_set_storage", args{"storage": "cache", "key": "a", "value": "b"}).has("local")
	s.ok("browser_clear_storage", nil).has("2 entries")
	s.expect("[localStorage.length, sessionStorage.length]", "[0,3]")

	s.ok("browser_navigate", args{"url": "about:blank"})
	s.fails("browser_get_storage", nil).has("no storage")
	s.fails("browser_get_storage", args{"storage": "indexeddb"}).has("no storage")
}

func TestIndexedDB(t *testing.T) {
	s := browsePage(t, "shop")
	s.script(`const open = indexedDB.open("shop", 3);
		open.onupgradeneeded = () => {
			const orders = open.result.createObjectStore("orders"), settings = open.result.createObjectStore("settings");
			for (let i = 1; i <= 30; i++) orders.put({id: i}, i);
			settings.put("k3y", "access_token");
			settings.put({password: "pw", at: new Date(0), tags: new Set([1]), m: new Map([["a", 2n]]), file: new Blob(["abc"]), raw: new Uint8Array(4)}, "user");
		};
		window.held = await new Promise(done => open.onsuccess = () => done(open.result))`)
	all := s.storage(args{"storage": "indexeddb"})
	if all["shop/orders"] != "30 records, the first 10 listed" || all["shop/orders/1"] != `{"id":1}` || all["shop/settings/access_token"] != "[masked]" || len(all) != 14 {
		t.Errorf("the overview is %v", all)
	}
	s.expectStorage(args{"storage": "indexeddb", "key": "shop/settings/user"}, args{
		"shop/settings/user": `{"password":"[masked]","at":"1970-01-01T00:00:00.000Z","tags":[1],"m":{"a":"2"},"file":"[Blob, 3 bytes]","raw":"[Uint8Array, 4 bytes]"}`})
	s.expectStorage(args{"storage": "indexeddb", "key": "shop/orders/25"}, args{"shop/orders/25": `{"id":25}`})
	s.expectStorage(args{"storage": "indexeddb", "key": "other"}, args{"other": nil})

	s.ok("browser_clear_storage", args{"storage": "indexeddb", "key": "shop/orders/25"}).has("1 entry")
	s.ok("browser_clear_storage", args{"storage": "indexeddb", "key": "shop/orders"}).has("29 entries")
	s.expectStorage(args{"storage": "indexeddb", "key": "shop/orders"}, args{"shop/orders": "0 records"})
	s.ok("browser_clear_storage", args{"storage": "indexeddb"}).has("2 entries")
	s.expect("(await indexedDB.databases()).map(d => d.name + d.version)", `["shop3"]`)
}

func TestCachesAndServiceWorkers(t *testing.T) {
	site := serve(t, pages{"/": "app", "/app.css": "a{}", "/sw.js": `onactivate = e => e.waitUntil(clients.claim())`})
	s := browse(t, site.URL)
	s.script(`await (await caches.open("v1")).addAll(["/", "/app.css"]);
		navigator.serviceWorker.register("/sw.js");
		await new Promise(done => navigator.serviceWorker.oncontrollerchange = done)`)
	s.expectStorage(args{"storage": "cache"}, args{
		"v1": "2 responses", "v1/" + site.URL + "/": "200 text/html; charset=utf-8", "v1/" + site.URL + "/app.css": "200 text/css; charset=utf-8"})
	s.ok("browser_get_storage", args{"storage": "workers"}).has(site.URL+"/sw.js activat", "controls this page")

	s.ok("browser_clear_storage", args{"storage": "cache", "key": "v1/" + site.URL + "/"}).has("1 entry")
	s.ok("browser_clear_storage", args{"storage": "cache"}).has("1 entry")
	s.ok("browser_clear_storage", args{"storage": "workers"}).has("1 entry")
	s.expect("[await caches.keys(), await navigator.serviceWorker.getRegistrations()]", "[[],[]]")
}
