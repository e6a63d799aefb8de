// Package provenance lets the server learn, through a call's context, which origin each part of the library's results is from.
package provenance

import "context"

// Witness sees each answer of page code, as JSON, with the origin of the frame that gave it. An opaque origin is "".
type Witness func(origin, json string)

// Mask sees a request's details before the recorder's own mask does. It gets
// the request's URL, and a header's name and value, or "" and the URL or a body.
type Mask func(url, name, text string) string

type key[T any] struct{}

// WithWitness returns a context that has w.
func WithWitness(ctx context.Context, w Witness) context.Context {
	return context.WithValue(ctx, key[Witness]{}, w)
}

// WithMask returns a context that has m.
func WithMask(ctx context.Context, m Mask) context.Context {
	return context.WithValue(ctx, key[Mask]{}, m)
}

// Of returns the context's Witness or Mask, or nil.
func Of[T Witness | Mask](ctx context.Context) T {
	hook, _ := ctx.Value(key[T]{}).(T)
	return hook
}
