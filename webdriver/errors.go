package webdriver

import "fmt"

// ErrorKind classifies an [*Error]. Match one with errors.Is.
type ErrorKind string

// The kinds of [*Error].
const (
	ErrNotFound      ErrorKind = "not found"      // no element, tab, dialog or history entry
	ErrAmbiguous     ErrorKind = "ambiguous"      // a text, label or role selector has several matches
	ErrStale         ErrorKind = "stale"          // a ref's element, or a frame, has left the page
	ErrNotActionable ErrorKind = "not actionable" // the element is hidden, disabled, covered or moving
	ErrInvalid       ErrorKind = "invalid"        // an argument is wrong, or the page refused a value
	ErrNavigation    ErrorKind = "navigation"     // a page could not be loaded
	ErrCertificate   ErrorKind = "certificate"    // a page's certificate is not trusted
	ErrDialogOpen    ErrorKind = "dialog open"    // a dialog must be answered first
	ErrScript        ErrorKind = "script"         // a script threw
	ErrTimeout       ErrorKind = "timeout"        // a condition did not come true in time
	ErrStuck         ErrorKind = "stuck"          // the tab's script does not yield
	ErrCrashed       ErrorKind = "crashed"        // the tab's process has died
	ErrTabClosed     ErrorKind = "tab closed"
	ErrClickThrough  ErrorKind = "click through" // the element has pointer-events: none; it also matches ErrNotActionable
)

func (k ErrorKind) Error() string { return string(k) }

// Is lets a narrow kind match the wider one.
func (k ErrorKind) Is(target error) bool { return k == ErrClickThrough && target == ErrNotActionable }

// Error is an expected failure.
type Error struct {
	Kind ErrorKind
	// Message gives the cause and the next step. Nothing in it comes from a page.
	Message string
	// Evidence is what the page showed, and is as untrusted as the page.
	Evidence string

	isOfElement bool
}

func (e *Error) Error() string {
	if e.Evidence == "" {
		return e.Message
	}
	return e.Message + ":\n" + e.Evidence
}

func (e *Error) Unwrap() error { return e.Kind }

func failure(kind ErrorKind, format string, args ...any) *Error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, args...)}
}

// elementFailure has a message that is said of an element, such as "is disabled". [Element.named] puts the selector before it.
func elementFailure(kind ErrorKind, format string, args ...any) *Error {
	return &Error{Kind: kind, Message: fmt.Sprintf(format, args...), isOfElement: true}
}

func (e *Error) showing(evidence string) *Error {
	e.Evidence = evidence
	return e
}
