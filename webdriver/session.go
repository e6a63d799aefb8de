package webdriver

import (
	"context"
	"maps"
	"slices"

	"mcp-server-webdriver/webdriver/bidi"
)

const defaultUserContext = "default"

// MaxSessions is the most named sessions that a browser holds at once.
const MaxSessions = 32

func (b *Browser) userContextOf(ctx context.Context, session string) (string, error) {
	if session == "" {
		return defaultUserContext, nil
	}
	b.sessionChange.Lock()
	defer b.sessionChange.Unlock()
	if known, ok := b.sessions[session]; ok {
		return known, nil
	}
	if len(b.sessions) >= MaxSessions {
		return "", failure(ErrInvalid, "There are already %d sessions, which is the limit. Close one first", MaxSessions)
	}
	var created struct{ UserContext string }
	if err := b.Command(ctx, "browser.createUserContext", nil, &created); err != nil {
		return "", err
	}
	b.locked(func() { b.sessions[session] = created.UserContext })
	return created.UserContext, b.applyViewport(ctx, created.UserContext)
}

// Sessions lists the names of the sessions.
func (b *Browser) Sessions() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Sorted(maps.Keys(b.sessions))
}

// CloseSession closes a session's tabs and forgets its cookies and storage.
func (b *Browser) CloseSession(ctx context.Context, session string) error {
	if !slices.Contains(b.Sessions(), session) {
		return failure(ErrNotFound, "There is no session %q. The sessions are %q", session, b.Sessions())
	}
	for _, t := range b.Tabs() {
		if t.Session() == session {
			if err := t.Close(ctx); err != nil {
				return err
			}
		}
	}
	b.sessionChange.Lock()
	defer b.sessionChange.Unlock()
	userContext := b.sessions[session]
	b.locked(func() { delete(b.sessions, session) })
	return b.Command(ctx, "browser.removeUserContext", bidi.Params{"userContext": userContext}, nil)
}

// Session gives the name of the tab's session, or "".
func (t *Tab) Session() string {
	t.owner.mu.Lock()
	defer t.owner.mu.Unlock()
	for name, userContext := range t.owner.sessions {
		if userContext == t.userContext {
			return name
		}
	}
	return ""
}
