package webdriver

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"sync"
)

// frameMark and an index end the line of each iframe. See page/outline.ts.
const frameMark = "\ufdd2"

// SnapshotOptions narrows a snapshot.
type SnapshotOptions struct {
	// Query keeps only the rows and blocks that have this text, in any letter case, with their own controls.
	Query string
	// InteractiveOnly keeps only the controls.
	InteractiveOnly bool
}

// Snapshot outlines what a person sees, through frames and shadow roots: all
// visible text, and each control as `role "name" @ref state`. A frame's lines are
// indented below its own.
func (e *Element) Snapshot(ctx context.Context, o SnapshotOptions) (string, error) {
	var outline string
	frame, windows, err := e.call(ctx, snapshotFunc, &outline, o.Query, o.InteractiveOnly)
	if err != nil || len(windows) == 0 {
		return outline, err
	}
	inner := make([]string, len(windows))
	var readers sync.WaitGroup
	for i, window := range windows {
		if child := frame.childOf(window); child != nil {
			readers.Go(func() { inner[i] = child.snapshotOrReason(ctx, o) })
		}
	}
	readers.Wait()
	return spliceFrames(outline, inner, o.Query != ""), context.Cause(ctx)
}

func (f *Frame) snapshotOrReason(ctx context.Context, o SnapshotOptions) string {
	outline, err := f.Page().Snapshot(ctx, o)
	if errors.Is(err, ErrStuck) {
		return "(not readable: its script does not yield)"
	}
	if err != nil {
		return "(not readable: " + err.Error() + ")"
	}
	return outline
}

func spliceFrames(outline string, inner []string, dropEmpty bool) string {
	var lines []string
	for line := range strings.SplitSeq(outline, "\n") {
		own, index, isFrame := strings.Cut(line, frameMark)
		i, err := strconv.Atoi(index)
		switch {
		case !isFrame || err != nil || i < 0 || i >= len(inner):
			lines = append(lines, line)
		case inner[i] != "":
			lines = append(lines, own, "  "+strings.ReplaceAll(inner[i], "\n", "\n  "))
			inner[i] = "" // a page that forges the mark must not multiply the frame
		case !dropEmpty:
			lines = append(lines, own)
		}
	}
	return strings.Join(lines, "\n")
}
