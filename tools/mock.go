package tools

import (
	"context"
	"fmt"
	"strings"
	"time"

	"mcp-server-webdriver/internal/limit"
	"mcp-server-webdriver/internal/reply"
	"mcp-server-webdriver/internal/toolkit"
	"mcp-server-webdriver/webdriver"
)

var _ = define(toolkit.Spec{
	Name: "browser_mock", Set: toolkit.Full, Effect: toolkit.Writes,
	Description: "Answer, delay or abort this tab's matching requests. With no arguments, lists mocks and their hits.",
	Details: "`url` is any part of the address, in which `*` stands for any text. The newest matching mock wins, and one with the same `url` and `method` is replaced. " +
		"Mocks cover the tab's pages, frames and dedicated workers until `clear` removes those with that `url`, or all. They do not see WebSockets, or requests that a service worker makes or answers.\n\n" +
		"`status` defaults to 200, and `Content-Type` to what suits the body. Cross-origin requests and their preflights are given consent, unless `headers` says otherwise. " +
		"`delay_ms` alone holds the real request back. The tab's cache is bypassed while it has mocks. A URL that the operator's policy refuses is never answered, nor redirected to.\n\n" +
		fmt.Sprintf("A tab holds %d mocks, each with up to %d MB of body, %d KB of headers and a delay of %.0f s.",
			limit.Mocks, limit.BodyBytes>>20, limit.HeaderBytes>>10, limit.MockDelay.Seconds()),
}, func(ctx context.Context, c *toolkit.Call, in struct {
	URL     string            `json:"url" audit:"shown" help:"Part of the URL; * is any text"`
	Method  string            `json:"method" audit:"shown"`
	Status  int               `json:"status"`
	Body    string            `json:"body" max:"4194304" sent:"anyone"`
	Headers map[string]string `json:"headers" sent:"anyone"`
	DelayMS int64             `json:"delay_ms" min:"0" max:"60000"`
	Abort   bool              `json:"abort"`
	Clear   bool              `json:"clear"`
}) error {
	m := webdriver.Mock{
		URL: strings.TrimSpace(in.URL), Method: strings.TrimSpace(in.Method), Status: in.Status, Body: in.Body, Headers: in.Headers,
		Delay: time.Duration(in.DelayMS) * time.Millisecond, Abort: in.Abort,
	}
	isRule := m.Method != "" || m.Status != 0 || m.Body != "" || len(m.Headers) > 0 || m.Delay != 0 || m.Abort
	var err error
	switch {
	case in.Clear && isRule:
		err = reply.Problem("clear takes only url. Add the new mock in another call")
	case in.Clear:
		err = clearMocks(ctx, c, m.URL)
	case isRule || m.URL != "":
		err = c.Tab.AddMock(ctx, m)
	}
	mocks := c.Tab.Mocks()
	c.OwnText("Tab %s has %s.", reply.Own(c.Tab.Name()), reply.Counted(len(mocks), "mock", "mocks"))
	for _, m := range mocks {
		c.OwnText("%s", describeMock(m))
	}
	return err
})

func clearMocks(ctx context.Context, c *toolkit.Call, pattern string) error {
	removed, err := c.Tab.RemoveMocks(ctx, pattern)
	if err == nil && removed == 0 && pattern != "" {
		return reply.Problemf("No mock has the url %.200q. Give it as it is listed, or none to clear all", pattern)
	}
	return err
}

func describeMock(m webdriver.Mock) reply.Own {
	answer := "passes"
	if m.Abort {
		answer = "aborts"
	} else if m.Status != 0 {
		answer = fmt.Sprint("answers ", m.Status)
	}
	if m.Delay > 0 {
		answer += fmt.Sprintf(" after %d ms", m.Delay.Milliseconds())
	}
	return reply.Own(strings.TrimSpace(fmt.Sprintf("%s %.120q %s; %s", m.Method, m.URL, answer, reply.Counted(m.Hits, "hit", "hits"))))
}
