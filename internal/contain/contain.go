// Package contain keeps a panic in code that a library's caller supplied from ending the process.
package contain

import (
	"fmt"
	"log/slog"
	"runtime"
	"runtime/debug"
)

// Panic runs f. If that panics, it logs the fact and returns an error that names what.
func Panic(what string, f func()) (err error) {
	defer func() {
		thrown := recover()
		if thrown == nil {
			return
		}
		cause := fmt.Sprintf("a value of type %T", thrown) // its text may hold a secret that f was given
		if fault, ok := thrown.(runtime.Error); ok {
			cause = fault.Error()
		}
		slog.Error("panic in "+what, "cause", cause, "stack", string(debug.Stack()))
		err = fmt.Errorf("%s panicked; the log has its stack", what)
	}()
	f()
	return nil
}
