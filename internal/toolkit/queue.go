package toolkit

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcp-server-webdriver/internal/reply"
	"mcp-server-webdriver/webdriver"
)

// unclaimedTime is how long a place is kept for a call that the SDK may have refused, or dropped as cancelled.
const unclaimedTime = 2 * time.Second

// queue holds one client's calls in the order received.
type queue struct {
	mu      sync.Mutex
	places  []*place
	joined  int
	changed chan struct{} // closed and replaced when a place settles or leaves
}

// place is a call's place in a queue. The steps of a batch share one.
type place struct {
	queue  *queue
	number int

	// Guarded by the queue's lock.
	unclaimed jsonrpc.ID // of the request, until its handler starts
	settled   bool       // its tabs are known, and it will select no other
	tabs      []string

	// For a batch: the steps after the one that runs, and the tab of those that name none.
	later    []plannedStep
	selected *webdriver.Tab
}

type placeKey struct{}

// placeOf returns nil for a call that came through no queue. It never waits.
func placeOf(ctx context.Context) *place {
	p, _ := ctx.Value(placeKey{}).(*place)
	return p
}

// InOrder reads the lines that next gives, each a client's message, and notes the order of its calls.
// Nothing later knows it: the SDK starts a goroutine for each before any handler or middleware runs.
func (s *Server) InOrder(next func() (line []byte, err error)) io.Reader {
	return &orderReader{next: next, queue: &s.queue}
}

type orderReader struct {
	next   func() ([]byte, error)
	queue  *queue
	unread bytes.Reader
}

func (r *orderReader) Read(p []byte) (int, error) {
	if r.unread.Len() == 0 {
		line, err := r.next()
		if len(line) == 0 {
			return 0, err
		}
		for _, message := range Messages(line) {
			decoded, _ := jsonrpc.DecodeMessage(message)
			if request, ok := decoded.(*jsonrpc.Request); ok && request.IsCall() && request.Method == "tools/call" {
				r.queue.reserve(request.ID)
			}
		}
		r.unread.Reset(line)
	}
	return r.unread.Read(p)
}

// Messages splits a line that is a JSON-RPC batch, which older versions of MCP have.
func Messages(line []byte) (batch []json.RawMessage) {
	if line[0] != '[' || json.Unmarshal(line, &batch) != nil {
		return []json.RawMessage{line}
	}
	return batch
}

// join needs the lock held.
func (q *queue) join() *place {
	q.joined++
	p := &place{queue: q, number: q.joined}
	q.places = append(q.places, p)
	return p
}

func (q *queue) reserve(id jsonrpc.ID) {
	q.mu.Lock()
	defer q.mu.Unlock()
	p := q.join()
	p.unclaimed = id
	time.AfterFunc(unclaimedTime, func() {
		q.change(func() {
			if p.unclaimed.IsValid() {
				q.remove(p)
			}
		})
	})
}

// claim returns the place that was reserved for a request, or else the last one.
func (q *queue) claim(id jsonrpc.ID) *place {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, p := range q.places {
		if id.IsValid() && p.unclaimed == id {
			p.unclaimed = jsonrpc.ID{}
			return p
		}
	}
	return q.join()
}

func (q *queue) middleware(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		if toolCall, ok := request.(*mcp.CallToolRequest); ok {
			p := q.claim(toolCall.ID)
			defer p.leave()
			ctx = context.WithValue(ctx, placeKey{}, p)
		}
		return next(ctx, method, request)
	}
}

func (q *queue) change(change func()) {
	q.mu.Lock()
	defer q.mu.Unlock()
	change()
	close(q.changed)
	q.changed = make(chan struct{})
}

func (q *queue) remove(p *place) {
	q.places = slices.DeleteFunc(q.places, func(other *place) bool { return other == p })
}

func (p *place) leave() { p.queue.change(func() { p.queue.remove(p) }) }

// awaitEarlier waits until no call that came before this one is in the way.
func awaitEarlier(ctx context.Context, isInTheWay func(earlier *place) bool) error {
	for p := placeOf(ctx); p != nil; {
		q := p.queue
		q.mu.Lock()
		isHeld := slices.ContainsFunc(q.places, func(other *place) bool { return other.number < p.number && isInTheWay(other) })
		changed := q.changed
		q.mu.Unlock()
		if !isHeld {
			break
		}
		select {
		case <-changed:
		case <-ctx.Done():
			if errors.Is(ctx.Err(), context.Canceled) {
				return ctx.Err()
			}
			return reply.Problem("Timeout after waiting for other calls, sent before this one, to end. Nothing was done")
		}
	}
	return nil
}
