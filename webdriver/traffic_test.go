package webdriver

import (
	"testing"

	"mcp-server-webdriver/webdriver/bidi"
)

func TestOnlyItsOwnFailureClearsTheLastAnswer(t *testing.T) {
	frame := &Frame{id: "page"}
	request := func(name, initiator string) *bidi.NetworkEvent {
		return &bidi.NetworkEvent{InContext: bidi.InContext{Context: frame.id}, Request: bidi.RequestData{ID: name, URL: "http://a.test/" + name, InitiatorType: initiator}}
	}
	api, logo, broken := request("api", "fetch"), request("logo", "img"), request("broken", "fetch")
	var seen traffic
	for _, event := range []*bidi.NetworkEvent{api, logo, broken} {
		seen.track(bidi.BeforeRequestSent, event, 1, true)
	}
	seen.track(bidi.ResponseCompleted, api, 2, true)
	seen.track(bidi.FetchError, logo, 3, true)
	if got := seen.lastAnswer(frame, 0); got != api.Request.URL {
		t.Errorf("after an image failed, the last answer is %q", got)
	}
	seen.track(bidi.FetchError, broken, 4, true)
	if got := seen.lastAnswer(frame, 0); got != "" {
		t.Errorf("after a fetch failed, the last answer is %q", got)
	}
}
