package devtools

import (
	"context"
	"slices"

	"mcp-server-webdriver/webdriver/bidi"
)

const (
	// maxCollectedBytes is the largest body, as sent, that Firefox is asked to keep.
	maxCollectedBytes = 2 << 20
	// releaseEvery is how many bodies are collected between two releases.
	releaseEvery = 200
)

// collection is what Firefox keeps for the recorder. Each body costs it some 60 KB until it is disowned,
// however small, and even after Firefox's own limit has evicted its bytes.
type collection struct {
	collector string
	// The recent bodies are left alone, since Firefox may still be reading them.
	older, recent []collectedBody
}

type collectedBody struct{ request, dataType string }

func (r *Recorder) collectBodies(ctx context.Context) error {
	added, err := bidi.AddDataCollector.Call(ctx, r.browser, bidi.AddDataCollectorParams{DataTypes: []string{requestBody, responseBody}, MaxEncodedDataSize: maxCollectedBytes})
	r.mu.Lock()
	defer r.mu.Unlock()
	r.collection.collector = added.Collector
	return err
}

// noteBodies runs under the lock. From time to time it releases the bodies of requests that are not in the recording.
func (r *Recorder) noteBodies(method string, request bidi.RequestData) {
	if method != bidi.ResponseCompleted && method != bidi.FetchError {
		return
	}
	c := &r.collection
	if method == bidi.ResponseCompleted {
		c.recent = append(c.recent, collectedBody{request.ID, responseBody})
	}
	if request.BodySize > 0 {
		c.recent = append(c.recent, collectedBody{request.ID, requestBody})
	}
	if len(c.recent) < releaseEvery {
		return
	}
	var unwanted []collectedBody
	kept := slices.DeleteFunc(c.older, func(body collectedBody) bool {
		for _, t := range r.tabs {
			if t.latestHop[body.request] != nil {
				return false
			}
		}
		unwanted = append(unwanted, body)
		return true
	})
	c.older, c.recent = append(kept, c.recent...), nil
	// All at once: in a flood each answer waits behind Firefox's backlog, and each body still held slows every new one.
	for _, body := range unwanted {
		params := bidi.DataParams{Collector: c.collector, Request: body.request, DataType: body.dataType}
		go func() { _ = bidi.DisownData.Do(context.Background(), r.browser, params) }() // Firefox did not keep every one
	}
}
