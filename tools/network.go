package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"mcp-server-webdriver/devtools"
)

type requestFilter struct {
	Type string `json:"resource_type" enum:"document,stylesheet,script,image,font,fetch,xhr,media,websocket,eventsource,other"`
	recorded
}

// listRequests answers with the newest limit of the requests that pass, or all of them for 0.
func (c *call) listRequests(in requestFilter, limit int, passes func(devtools.Request) bool) error {
	since, err := c.from(in.recorded)
	if err != nil {
		return err
	}
	requests := slices.DeleteFunc(c.Recorder.Requests(c.Tab, since), func(r devtools.Request) bool {
		return (in.Type != "" && r.Type != in.Type) || !passes(r)
	})
	if limit > 0 {
		requests = requests[max(len(requests)-limit, 0):]
	}
	return c.list(requests, c.Recorder.Dropped(c.Tab).Requests)
}

var _ = define(spec{
	Name: "devtools_network_failed", Set: Standard, Needs: needsTabNow,
	Description: "Requests that failed or had status 400 or above.",
	Details:     "`failed` is true when the page got no response or was kept from using it, and `error` then gives the reason. A 404 has `failed` false.",
}, func(_ context.Context, c *call, in requestFilter) error {
	return c.listRequests(in, 0, devtools.Request.Unsuccessful)
})

var _ = define(spec{
	Name: "devtools_network_all", Set: Standard, Needs: needsTabNow,
	Description: "Requests, oldest first, pending ones included.",
	Details:     "Each hop of a redirect is listed. Failed requests pass any `min_status`.",
}, func(_ context.Context, c *call, in struct {
	URL       string  `json:"url" help:"Substring"`
	MinStatus int     `json:"min_status" min:"0"`
	SlowMS    float64 `json:"slow_ms" min:"0"`
	Limit     int     `json:"limit" help:"The newest N" min:"0"`
	requestFilter
}) error {
	// The URL is matched as it is shown, so that a filter cannot be used to guess a masked secret.
	return c.listRequests(in.requestFilter, in.Limit, func(r devtools.Request) bool {
		return strings.Contains(r.URL, in.URL) && (r.Failed || r.Status >= in.MinStatus) && r.Duration >= in.SlowMS
	})
})

var _ = define(spec{
	Name: "devtools_request", Set: Core, Needs: needsNothing,
	Description: "One request's headers, bodies, timing, redirects and WebSocket or event-stream messages.",
	Details:     "Lines with `>` were sent, and those with `<` received. Bodies up to 2 MB are kept, and a stream's last 100 messages.",
}, func(ctx context.Context, c *call, in struct {
	ID string `json:"id" required:"" help:"Such as r5" max:"32"`
	paging
}) error {
	browser, err := c.resume(ctx)
	if err != nil {
		return err
	}
	id := "r" + strings.TrimPrefix(strings.ToLower(strings.TrimSpace(in.ID)), "r")
	details, err := browser.recorder.RequestDetails(devtools.WithMask(ctx, c.maskExchanged), id, c.tabs(browser)...)
	if err == nil {
		c.showRequest(details)
	}
	return err
})

func (c *call) showRequest(d devtools.RequestDetails) {
	c.Show(requestLine(d.Request), timingLine(d))
	if d.MadeAt.URL != "" {
		c.Show(strings.TrimSuffix("made at "+d.MadeAt.String()+"\n  > "+d.MadeAt.Text, "\n  > "))
	} else if d.ByWorker {
		c.Show("made by a shared or service worker")
	}
	for _, hop := range d.Hops {
		c.Show("hop " + requestLine(hop))
	}
	c.showHalf(">", d.RequestHeaders, d.RequestBody)
	c.showHalf("<", d.ResponseHeaders, d.ResponseBody)
	if len(d.Messages) > 0 {
		c.Show(fmt.Sprintf("\nmessages (%d older ones dropped):", d.DroppedMessages))
	}
	for _, m := range d.Messages {
		direction := map[bool]string{true: ">", false: "<"}[m.Sent]
		if m.Event != "" {
			direction += " (" + m.Event + ")"
		}
		c.Show(fmt.Sprintf("+%dms %s %s", m.Time.Sub(d.Time.Time).Milliseconds(), direction, m.Data))
	}
}

func requestLine(r devtools.Request) string {
	outcome := fmt.Sprint(r.Status)
	if r.Status == 0 {
		outcome = "no response"
	}
	if r.Pending {
		outcome += ", pending"
	}
	if r.Error != "" {
		outcome += ", " + r.Error
	}
	return fmt.Sprintf("%s %s %s %s", r.ID, r.Method, r.URL, outcome)
}

func timingLine(d devtools.RequestDetails) string {
	line := fmt.Sprintf("%s, %v ms", strings.TrimSpace(d.Type+" "+d.Protocol), d.Duration)
	if d.FromCache {
		line += ", from the cache"
	}
	t := d.Timings
	names := []string{"queued", "DNS", "connect", "of which TLS", "wait", "receive"}
	for i, duration := range []float64{t.Blocked, t.DNS, t.Connect, t.TLS, t.Wait, t.Receive} {
		if duration > 0 {
			line += fmt.Sprintf(", %s %v", names[i], duration)
		}
	}
	return line
}

func (c *call) showHalf(direction string, headers []devtools.Header, body devtools.Body) {
	for _, h := range headers {
		c.Show(direction + " " + h.Name + ": " + h.Value)
	}
	if body.Missing != "" {
		c.Show("(body " + body.Missing + ")")
	} else if body.Text != "" {
		c.Show("", body.Text, "")
	}
}

var _ = define(spec{
	Name: "devtools_har", Set: Full, Effect: browses, Needs: needsTabNow,
	Description: "Save the tab's requests as a HAR 1.2 file, with secrets masked.",
	Details:     "Binary bodies are left out. Without `save_path` the file is named after the tab and the time.",
}, func(ctx context.Context, c *call, in struct {
	SavePath string `json:"save_path"`
}) error {
	if _, err := c.from(recorded{}); err != nil {
		return err
	}
	archive, requests, err := c.Recorder.HAR(ctx, c.Tab)
	if err != nil {
		return err
	}
	path, err := c.host.policy.Save(cmp.Or(in.SavePath, c.Tab.Name()+time.Now().Format("-20060102-150405")+".har"), archive)
	if err == nil {
		c.Say("Saved %d requests (%d bytes) to %s.", requests, len(archive), own(path))
	}
	return err
})
