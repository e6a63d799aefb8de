package webdriver

import (
	"context"

	"mcp-server-webdriver/internal/provenance"
)

// HeldSecrets gives [Options.OnPassword] the values of all the secret fields that the
// frame's scripts can reach, and returns them. Without that option it does nothing.
func (f *Frame) HeldSecrets(ctx context.Context) (values []string, err error) {
	if f.browser().options.OnPassword != nil {
		err = f.Call(ctx, heldSecretsFunc, &values)
	}
	return values, err
}

// Origin asks for the origin of the frame's document, which its URL does not tell if it is sandboxed or about:blank.
func (f *Frame) Origin(ctx context.Context) (origin string, err error) {
	err = f.Call(provenance.WithWitness(ctx, func(from, _ string) { origin = from }), locationFunc, nil)
	return origin, err
}

// Origin is that of the frame that the element is in.
func (e *Element) Origin(ctx context.Context) (origin string, err error) {
	_, err = e.State(provenance.WithWitness(ctx, func(from, _ string) { origin = from }))
	return origin, err
}
