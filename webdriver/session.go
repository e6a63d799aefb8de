package webdriver

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"mcp-server-webdriver/webdriver/internal/loading"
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
	ctx, cancel := context.WithTimeout(ctx, loading.CommandTimeout)
	defer cancel()
	userContext, err := b.session.CreateUserContext(ctx, b.can.keepChanges && b.can.configureAllTabs)
	if err != nil {
		return "", err
	}
	if err := b.applyViewport(ctx, userContext); err != nil {
		return "", errors.Join(err, b.removeUserContext(userContext))
	}
	b.locked(func() { b.sessions[session] = userContext })
	return userContext, nil
}

// removeUserContext cannot be called off, since its caller must know whether it was done.
func (b *Browser) removeUserContext(id string) error {
	ctx, cancel := context.WithTimeout(b.life, loading.CommandTimeout)
	defer cancel()
	return b.session.RemoveUserContext(ctx, id)
}

// removeSessions takes the sessions out of a profile that outlasts the browser.
func (b *Browser) removeSessions() (problems error) {
	if !b.can.keepChanges {
		return nil
	}
	ctx, cancel := context.WithTimeout(b.life, loading.RemovalTimeout)
	defer cancel()
	var userContexts []string
	b.locked(func() { userContexts = slices.Collect(maps.Values(b.sessions)) })
	for _, userContext := range userContexts {
		if err := b.session.RemoveUserContext(ctx, userContext); err != nil && b.session.Conn.Err() == nil {
			problems = fmt.Errorf("remove a session's container from the profile: %w", err)
		}
	}
	return problems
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
	userContext, exists := b.sessions[session]
	if !exists {
		return nil
	}
	if err := b.removeUserContext(userContext); err != nil {
		return err
	}
	b.locked(func() { delete(b.sessions, session) })
	return nil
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
