package bidi

import "fmt"

// ErrorCode is a WebDriver error code. Match one with errors.Is.
type ErrorCode string

// The codes that callers act on.
const (
	InvalidArgument       ErrorCode = "invalid argument"
	MoveTargetOutOfBounds ErrorCode = "move target out of bounds"
	NoSuchAlert           ErrorCode = "no such alert"
	NoSuchFrame           ErrorCode = "no such frame"
	NoSuchNode            ErrorCode = "no such node"
	NoSuchHistoryEntry    ErrorCode = "no such history entry"
	NoSuchNetworkData     ErrorCode = "no such network data"
	SessionNotCreated     ErrorCode = "session not created"
	UnknownCommand        ErrorCode = "unknown command"
	UnknownError          ErrorCode = "unknown error"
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
