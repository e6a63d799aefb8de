package bidi

import "context"

// Sender sends a command, and decodes its result.
type Sender interface {
	Command(ctx context.Context, method string, params, result any) error
}

// Command is a method's name, with the types of its parameters and its result.
type Command[P, R any] string

// Empty stands for no parameters, or no result.
type Empty struct{}

// Call sends the command and returns its result.
func (c Command[P, R]) Call(ctx context.Context, via Sender, params P) (result R, err error) {
	err = via.Command(ctx, string(c), params, &result)
	return result, err
}

// Do sends the command and drops its result.
func (c Command[P, R]) Do(ctx context.Context, via Sender, params P) error {
	return via.Command(ctx, string(c), params, nil)
}

// SenderFunc makes a [Sender] of a function.
type SenderFunc func(ctx context.Context, method string, params, result any) error

// Command implements [Sender].
func (f SenderFunc) Command(ctx context.Context, method string, params, result any) error {
	return f(ctx, method, params, result)
}

// Setting is a command that changes one thing about the browser until it is set again.
type Setting[T comparable] struct{ method, member string }

// SettingParams are the parameters of every [Setting], by which a [Sender] can tell one.
type SettingParams map[string]any

// Scope says what a [Setting] is for. The zero Scope is the whole browser.
type Scope struct {
	Context                string
	Contexts, UserContexts []string
}

// Set sends the zero value as null, which undoes the setting.
func (s Setting[T]) Set(ctx context.Context, via Sender, scope Scope, value T) error {
	params := SettingParams{s.member: nil}
	if value != *new(T) {
		params[s.member] = value
	}
	switch {
	case scope.Context != "":
		params["context"] = scope.Context
	case scope.Contexts != nil:
		params["contexts"] = scope.Contexts
	case scope.UserContexts != nil:
		params["userContexts"] = scope.UserContexts
	}
	return via.Command(ctx, s.method, params, nil)
}
