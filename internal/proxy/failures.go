package proxy

import (
	"sync"

	"mcp-server-webdriver/internal/policy"
)

const maxFailures = 1024

// failureLog holds the last error for each "host:port". When one generation is
// full it becomes the older one, which bounds the log and keeps what is recent.
type failureLog struct {
	mu           sync.Mutex
	newer, older map[string]error
}

func (l *failureLog) record(address string, err error) {
	address, ok := policy.Address("http://" + address)
	if !ok {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.older, address)
	if err == nil {
		delete(l.newer, address)
		return
	}
	if l.newer == nil || len(l.newer) >= maxFailures {
		l.newer, l.older = map[string]error{}, l.newer
	}
	l.newer[address] = err
}

func (l *failureLog) last(rawURL string) error {
	address, ok := policy.Address(rawURL)
	if !ok {
		return nil
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if err := l.newer[address]; err != nil {
		return err
	}
	return l.older[address]
}
