package bidi

import (
	"context"
	"fmt"
)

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

// ErrorCode is a WebDriver error code. Match one with errors.Is.
type ErrorCode string

// The codes that callers act on.
const (
	InvalidArgument    ErrorCode = "invalid argument"
	NoSuchAlert        ErrorCode = "no such alert"
	NoSuchFrame        ErrorCode = "no such frame"
	NoSuchNode         ErrorCode = "no such node"
	NoSuchHistoryEntry ErrorCode = "no such history entry"
	UnknownCommand     ErrorCode = "unknown command"
	UnknownError       ErrorCode = "unknown error"
)

func (c ErrorCode) Error() string { return string(c) }

// Error is the browser's refusal of a command.
type Error struct {
	Method  string
	Code    ErrorCode
	Message string
}

func (e *Error) Error() string {
	if e.Code == UnknownCommand {
		return fmt.Sprintf("this Firefox lacks the command %s; upgrade to Firefox 153 or later", e.Method)
	}
	return fmt.Sprintf("%s: %s: %s", e.Method, e.Code, e.Message)
}

func (e *Error) Unwrap() error { return e.Code }
