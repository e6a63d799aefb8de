package bidi

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

func TestUnsetMembersAreLeftOutButAnUnsetSettingIsNull(t *testing.T) {
	sent := make(chan string, 1)
	peer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		socket, _ := websocket.Accept(w, r, nil)
		defer func() { _ = socket.CloseNow() }()
		for command := (message{}); wsjson.Read(r.Context(), socket, &command) == nil; {
			sent <- string(command.Params)
			_ = wsjson.Write(r.Context(), socket, Params{"type": "success", "id": command.ID, "result": Empty{}})
		}
	}))
	defer peer.Close()
	ctx := t.Context()
	conn, err := Dial(ctx, peer.URL)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	expect := func(err error, want string) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.TrimSpace(<-sent); got != want {
			t.Errorf("sent %s, want %s", got, want)
		}
	}
	expect(CaptureScreenshot.Do(ctx, conn, CaptureScreenshotParams{Context: "c"}), `{"context":"c"}`)
	expect(GetTree.Do(ctx, conn, GetTreeParams{MaxDepth: new(0)}), `{"maxDepth":0}`)
	expect(SetViewport.Set(ctx, conn, Scope{Context: "c"}, Size{}), `{"context":"c","viewport":null}`)
	expect(SetLocaleOverride.Set(ctx, conn, Scope{Contexts: []string{"c"}}, "de"), `{"contexts":["c"],"locale":"de"}`)
}
