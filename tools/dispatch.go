package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"runtime/debug"
	"time"

	"mcp-server-webdriver/devtools"
	"mcp-server-webdriver/internal/mask"
	"mcp-server-webdriver/webdriver"
)

// answeringTime is kept back from a call's time, for a tool to say why it stopped.
const answeringTime = 300 * time.Millisecond

// call is one tool call: who makes it, what it works on, and its reply.
type call struct {
	*caller
	*reply
	tool *tool
	// These are set for a tool that needs a tab.
	Browser  *instance
	Recorder *devtools.Recorder
	Tab      *webdriver.Tab
	// Frame is the frame that the caller has switched to, or the tab's top one.
	Frame *webdriver.Frame

	sources mask.Sources
	// bodyOrigin is set if the body of its request holds a secret, which must stay there.
	bodyOrigin string

	endTurn func()
	// filled tells the journal which fields held, and what they are for.
	filled []webdriver.FieldResult
}

// answer runs a tool, and returns within the caller's timeout whatever the tool does.
func (c *caller) answer(ctx context.Context, t *tool, arguments []byte) *reply {
	timeout := c.gates.Timeout
	reserve := min(answeringTime, timeout/10)
	late := &webdriver.Error{Kind: webdriver.ErrTimeout, Message: fmt.Sprintf("Timeout after %s, the limit for one call (WEBDRIVER_COMMAND_TIMEOUT). It may have taken effect in part", timeout)}
	ctx, cancel := context.WithTimeoutCause(ctx, timeout-reserve, late)
	defer cancel()
	answered := make(chan *reply, 1)
	go func() { answered <- c.dispatch(ctx, t, arguments, 0) }()
	select {
	case r := <-answered:
		return r
	case <-time.After(timeout - reserve/3):
		r := &reply{masker: c.host.masker}
		r.fail(late)
		return r
	}
}

// dispatch is the one way to a tool, also for the steps of a batch, which have a share of its size.
func (c *caller) dispatch(ctx context.Context, t *tool, raw []byte, share int) *reply {
	defer c.host.busy()()
	started := time.Now()
	one := &call{caller: c, tool: t, reply: &reply{masker: c.host.masker, paging: paging{MaxChars: share}}}
	if err := one.run(one.giveHandles(ctx), t, raw); err != nil {
		one.fail(err)
	}
	if err := c.audit.record(t.Name, raw, one, started); err != nil {
		one.notes = append(one.notes, "This call could not be written to the audit log: "+err.Error()+".")
	}
	return one.reply
}

func (c *call) run(ctx context.Context, t *tool, raw []byte) (err error) {
	defer func() {
		if c.endTurn != nil {
			c.endTurn()
		}
		if cause := recover(); cause != nil {
			slog.Error("panic in a tool", "tool", t.Name, "cause", c.masker.Text(fmt.Sprint(cause)), "stack", string(debug.Stack()))
			err = problemf("%s failed through a fault in the server, which its log shows. Other calls still work", t.Name)
		}
	}()
	if err := c.gates.admit(t); err != nil {
		return err
	}
	given, err := t.params().read(raw)
	if err != nil {
		return err
	}
	arguments, err := json.Marshal(given)
	if err != nil {
		return err
	}
	common, err := decode[struct {
		paging
		Tab string `json:"tab"`
	}](arguments)
	if err != nil {
		return err
	}
	c.pageable, c.Offset = t.params().has("offset"), common.Offset
	if common.MaxChars > 0 && (c.MaxChars == 0 || common.MaxChars < c.MaxChars) {
		c.MaxChars = common.MaxChars
	}
	if err := c.lineUp(ctx, t, common.Tab); err != nil {
		return err
	}
	if t.Needs != needsNothing {
		if err := c.prepare(ctx, cmp.Or(common.Tab, tabOfBatch(ctx)), t.Needs); err != nil {
			return err
		}
	}
	return c.journal.record(ctx, c, t, arguments)
}

func (c *call) prepare(ctx context.Context, tabName string, needs need) error {
	in, err := c.resume(ctx)
	if err != nil {
		return err
	}
	tab, err := c.tabFor(ctx, in, tabName)
	if err != nil {
		return err
	}
	return c.use(ctx, in, tab, needs)
}

// use makes the call work on a tab. A call uses at most one.
func (c *call) use(ctx context.Context, in *instance, tab *webdriver.Tab, needs need) (err error) {
	if err := cmp.Or(c.checkMayChange(tab), checkMayRead(ctx, tab)); err != nil {
		return err
	}
	if needs == needsTabSelected {
		c.selectTab(tab)
	}
	if err := c.awaitTab(ctx, tab.Name(), needs); err != nil {
		return err
	}
	if needs != needsTabNow {
		if c.endTurn, err = in.takeTurn(ctx, tab); err != nil {
			return err
		}
	}
	if needs == needsTabSelected {
		c.withView(tab, func(v *view) { v.frame = nil })
	}
	tab.Watch(ctx)
	// In read-only mode nothing could answer a dialog.
	tab.DismissDialogs(!c.gates.Writable)
	tab.KeepOnlyRequestedDownloads(!c.gates.Writable)
	c.Browser, c.Recorder, c.Tab = in, in.recorder, tab
	c.Frame, err = c.frameIn(tab)
	return err
}

// Element returns what a selector matches in the current frame, or the whole page for "".
func (c *call) Element(selector string) *webdriver.Element {
	if selector == "" {
		return c.Frame.Page()
	}
	return c.Frame.Locate(selector)
}
