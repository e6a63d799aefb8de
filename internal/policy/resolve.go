package policy

import (
	"context"
	"net/netip"
	"slices"
	"sync"
	"time"
)

const (
	lookupTimeout  = time.Second
	answerLifetime = 30 * time.Second
	maxCachedNames = 1024
)

// resolve returns the target's addresses, or none if DNS has no prompt answer.
// It fails only when ctx ends.
func (p *Policy) resolve(ctx context.Context, target endpoint) ([]netip.Addr, error) {
	if target.addr.IsValid() {
		return []netip.Addr{target.addr}, nil
	}
	if target.isLocalhost() {
		return loopback, nil
	}
	if addrs, ok := p.names.get(target.host); ok {
		return addrs, nil
	}
	lookup, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	addrs, _ := p.resolver.LookupNetIP(lookup, "ip", target.host)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	addrs = usable(addrs)
	p.names.put(target.host, addrs)
	return addrs, nil
}

// usable drops the fe80:: address that a machine on the local network
// announces beside its real ones, which must not get its name refused.
func usable(answers []netip.Addr) []netip.Addr {
	var addrs []netip.Addr
	for _, addr := range answers {
		if addr = addr.Unmap(); addr.Is4() || !addr.IsLinkLocalUnicast() {
			addrs = append(addrs, addr)
		}
	}
	if addrs == nil {
		return answers
	}
	return slices.Clip(addrs)
}

// nameCache holds recent DNS answers, empty ones too.
type nameCache struct {
	mu      sync.Mutex
	answers map[string]answer
}

type answer struct {
	addrs   []netip.Addr
	expires time.Time
}

func (c *nameCache) get(name string) ([]netip.Addr, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	found := c.answers[name]
	return found.addrs, time.Now().Before(found.expires)
}

func (c *nameCache) put(name string, addrs []netip.Addr) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.answers == nil || len(c.answers) >= maxCachedNames {
		c.answers = map[string]answer{}
	}
	c.answers[name] = answer{addrs, time.Now().Add(answerLifetime)}
}
