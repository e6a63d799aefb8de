package bidi

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
	"go.uber.org/goleak"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// dialFake connects to a peer that answers each method with the given messages,
// in which "ID" stands for the command's id. An unknown method drops the socket.
func dialFake(t *testing.T, script map[string][]string) *Conn {
	peer := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		socket, _ := websocket.Accept(w, r, nil)
		defer func() { _ = socket.CloseNow() }()
		var command message
		for wsjson.Read(r.Context(), socket, &command) == nil && script[command.Method] != nil {
			for _, text := range script[command.Method] {
				_ = socket.Write(r.Context(), websocket.MessageText, []byte(strings.ReplaceAll(text, "ID", fmt.Sprint(command.ID))))
			}
		}
	}))
	t.Cleanup(peer.Close)
	conn, err := Dial(t.Context(), peer.URL)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(conn.Close)
	return conn
}

const success = `{"type":"success","id":ID,"result":{}}`

func TestMalformedMessagesAreSkippedAndCounted(t *testing.T) {
	conn := dialFake(t, map[string][]string{
		"noisy": {
			`{"type":`, `[]`, `{"type":"event","method":"log.entryAdded","params":{"args":7}}`,
			`{"type":"success","id":9999,"result":{}}`, `{"type":"event","method":"log.entryAdded","params":{"text":"fine"}}`, success,
		},
		"garbled": {`{"id":ID,"type":7}`},
	})
	var events []string
	conn.Listen(func(e Event) { events = append(events, e.Params.(*LogEntry).Text) })
	if err := conn.Command(t.Context(), "noisy", nil, nil); err != nil || conn.Garbled() != 3 || fmt.Sprint(events) != "[fine]" {
		t.Errorf("%v, with %d garbled and the events %q", err, conn.Garbled(), events)
	}
	if err := conn.Command(t.Context(), "garbled", nil, nil); err == nil || !strings.Contains(err.Error(), "malformed") {
		t.Errorf("a garbled answer gives %v", err)
	}
	if err := conn.Command(t.Context(), "noisy", nil, nil); err != nil {
		t.Errorf("the next command gives %v", err)
	}
}

func TestAnAbandonedCommandLeavesTheSocketUsable(t *testing.T) {
	conn := dialFake(t, map[string][]string{"silent": {`{"type":"event","method":"log.entryAdded","params":{}}`}, "fine": {success}})
	ctx, cancel := context.WithCancel(t.Context())
	conn.Listen(func(Event) { cancel() })
	if err := conn.Command(ctx, "silent", nil, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("the cancelled command gives %v", err)
	}
	if err := conn.Command(t.Context(), "fine", nil, nil); err != nil {
		t.Errorf("the next command gives %v", err)
	}
	if err := conn.Command(t.Context(), "drop", nil, nil); !errors.Is(err, ErrClosed) {
		t.Errorf("a dropped socket gives %v", err)
	}
}

func TestAMissingCommandSaysToUpgrade(t *testing.T) {
	conn := dialFake(t, map[string][]string{"new": {`{"type":"error","id":ID,"error":"unknown command"}`}})
	if err := conn.Command(t.Context(), "new", nil, nil); !errors.Is(err, UnknownCommand) || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("got %v", err)
	}
}
