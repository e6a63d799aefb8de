package tools

import (
	"context"
	"errors"
	"slices"
	"time"
)

// A call waits twice. First the calls before it settle, so that it is known which tab is
// selected and which tabs they use. Then it settles, and waits for those on its own tab to end.

const (
	closeName = "browser_close"
	waitName  = "browser_wait"
	// patience is how long a tool that must work beside a slow or stuck call lets that go first.
	patience = 2 * time.Second
)

// selecting are the tools that may select another tab.
var selecting = []string{"browser_open", "browser_tabs", closeName}

type plannedStep struct {
	tool *tool
	tab  string
}

func isUnsettled(p *place) bool { return !p.settled }

func usesAnyOf(tabs ...string) func(*place) bool {
	return func(p *place) bool {
		return slices.ContainsFunc(p.tabs, func(tab string) bool { return slices.Contains(tabs, tab) })
	}
}

func awaitEarlier(ctx context.Context, isInTheWay func(*place) bool) error {
	switch {
	case placeOf(ctx).await(ctx, isInTheWay):
		return nil
	case errors.Is(ctx.Err(), context.Canceled):
		return ctx.Err()
	}
	return problem("Timeout after waiting for other calls, sent before this one, to end. Nothing was done")
}

func awaitEarlierBriefly(ctx context.Context, isInTheWay func(*place) bool) error {
	brief, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	if err := awaitEarlier(brief, isInTheWay); ctx.Err() != nil {
		return err
	}
	return nil
}

// lineUp is a call's first wait. A tool without a tab of its own has no second.
func (c *call) lineUp(ctx context.Context, t *tool, tabs string) error {
	switch {
	case t.Name == closeName && tabs != "":
		return awaitEarlierBriefly(ctx, func(p *place) bool { return !p.settled || usesAnyOf(tabNamesIn(tabs)...)(p) })
	case t.Name == closeName:
		return awaitEarlierBriefly(ctx, func(*place) bool { return true })
	case t.Needs == needsTabNow && (t.Effect == writes || tabs != ""):
		return awaitEarlierBriefly(ctx, isUnsettled)
	case t.Needs != needsNothing || t.Effect == delegates || slices.Contains(selecting, t.Name):
		return awaitEarlier(ctx, isUnsettled)
	case t.Effect == reads:
		defer c.settle(ctx)
		return awaitEarlierBriefly(ctx, isUnsettled)
	}
	return awaitEarlierBriefly(ctx, func(*place) bool { return true })
}

// awaitTab is a call's second wait.
func (c *call) awaitTab(ctx context.Context, tab string, needs need) error {
	c.settle(ctx, tab)
	p := placeOf(ctx)
	if c.tool.Name == waitName && p != nil && len(p.later) == 0 {
		defer p.leave() // a later call may be what it waits for
	} else if needs == needsTabNow && c.tool.Name != waitName {
		return awaitEarlierBriefly(ctx, usesAnyOf(tab))
	}
	return awaitEarlier(ctx, usesAnyOf(tab))
}

// settle lets later calls go on, except on these tabs and those of the batch's later steps.
// It does nothing while those are not known.
func (c *call) settle(ctx context.Context, tabs ...string) {
	p := placeOf(ctx)
	if p == nil {
		return
	}
	selected := p.selected
	if selected == nil {
		c.mu.Lock()
		selected = c.selected
		c.mu.Unlock()
	}
	for _, step := range p.later {
		switch {
		case slices.Contains(selecting, step.tool.Name):
			return
		case step.tab != "" || step.tool.Needs == needsNothing:
			tabs = append(tabs, tabNamesIn(step.tab)...)
		case selected == nil:
			return
		default:
			tabs = append(tabs, selected.Name())
		}
	}
	p.selected = selected
	p.queue.change(func() { p.settled, p.tabs = true, tabs })
}

// tabOfBatch names the tab that was selected when the batch settled, whatever later calls have selected.
func tabOfBatch(ctx context.Context) string {
	if p := placeOf(ctx); p != nil && p.selected != nil && !p.selected.Closed() {
		return p.selected.Name()
	}
	return ""
}
