package loading

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"mcp-server-webdriver/webdriver/bidi"
)

const origin = "http://site.test"

// player drives the state machine as package webdriver does, from a file that TestRecord wrote.
type player struct {
	*Action // the last one of the recording

	t        *testing.T
	lines    []string // still to be played
	now      time.Time
	sequence Sequence
	tab      *Tab
	frames   map[string]*Frame
	kept     map[string]*Tab // downloads under way, by URL
	// What the last action has brought so far.
	changes  []Change
	refusals []string // of downloads
	stopped  int      // requests
}

// replay plays a recording up to the start of its last action.
func replay(t *testing.T, name string) *player {
	text, err := os.ReadFile(filepath.Join("testdata", name+".events"))
	if err != nil {
		t.Fatal(err)
	}
	p := &player{t: t, lines: slices.Collect(strings.Lines(string(text))), frames: map[string]*Frame{}, kept: map[string]*Tab{}}
	for range strings.Count(string(text), " done\n") - 1 {
		p.playThrough(" done\n")
	}
	for last := p.Action; p.Action == last; {
		p.playLine()
	}
	return p
}

// playThrough plays up to and including the next line that has all the words of mark.
func (p *player) playThrough(mark string) {
	p.t.Helper()
	for len(p.lines) > 0 {
		line := p.playLine()
		if !slices.ContainsFunc(strings.Split(mark, " "), func(word string) bool { return !strings.Contains(line, word) }) {
			return
		}
	}
	p.t.Fatalf("the recording has no more %q", mark)
}

func (p *player) finish() { p.playThrough("done\n") }

func (p *player) playLine() (line string) {
	line, p.lines = p.lines[0], p.lines[1:]
	fields := append(strings.SplitN(strings.TrimSpace(line), " ", 3), "")
	elapsed, _ := strconv.Atoi(fields[0])
	p.now = time.UnixMilli(int64(elapsed))
	switch name, details := fields[1], fields[2]; {
	case name == "tab":
		p.tab = NewTab(&p.sequence, details, "about:blank")
		p.frames[details] = p.tab.Frame
	case name == "done":
		p.tab.Acting = false
	case strings.Contains(name, "."):
		p.apply(p.decode(name, details))
	default:
		p.Action, p.changes, p.refusals = p.tab.Begin(), nil, nil
		p.tab.Acting, p.tab.LastUsed = true, p.now
		if name == "open" {
			p.tab.AllowDownloadOf(origin + details)
		}
		p.Settle(p.now, time.Time{})
	}
	return line
}

func (p *player) decode(method, details string) bidi.Event {
	var params bidi.EventParams = new(bidi.NavigationInfo)
	switch {
	case method == bidi.ContextCreated, method == bidi.ContextDestroyed:
		params = new(bidi.ContextInfo)
	case method == bidi.DownloadWillBegin, method == bidi.DownloadEnd:
		params = new(bidi.Download)
	case method == bidi.RealmCreated:
		params = new(bidi.RealmInfo)
	case method == bidi.Message:
		params = new(bidi.ChannelMessage)
	case strings.HasPrefix(method, "network."):
		params = new(bidi.NetworkEvent)
	}
	if err := json.Unmarshal([]byte(details), params); err != nil {
		p.t.Fatal(err)
	}
	return bidi.Event{Method: method, Params: params}
}

func (p *player) apply(event bidi.Event) {
	id := event.Params.ContextID()
	frame := p.frames[id]
	switch params := event.Params.(type) {
	case *bidi.ContextInfo:
		if event.Method == bidi.ContextDestroyed {
			frame.Remove()
		} else if params.Parent != "" {
			p.frames[id] = p.frames[params.Parent].NewChild(id)
		} else {
			popup := NewTab(&p.sequence, id, params.URL)
			popup.OpenedBy(p.frames[params.OriginalOpener].tab)
			p.frames[id] = popup.Frame
		}
	case *bidi.Download:
		if event.Method == bidi.DownloadEnd {
			if tab := p.kept[params.URL]; tab != nil {
				tab.EndDownload()
			}
		} else if refusal := frame.BeginDownload(params, true); refusal != "" {
			p.refusals = append(p.refusals, refusal)
		} else {
			p.kept[params.URL] = frame.tab
		}
	default:
		if change := frame.Apply(frame.Interpret(event), p.now); change != "" {
			p.changes = append(p.changes, change)
		}
		if request, ok := params.(*bidi.NetworkEvent); ok && frame.TakeResend(request.Request.ID) {
			p.stopped++
		}
	}
}

// wait is how much longer the action would wait, if no other event came.
func (p *player) wait() time.Duration { return max(p.BusyUntil(p.now).Sub(p.now), 0) }
