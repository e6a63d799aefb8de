package webdriver

import (
	"context"

	"mcp-server-webdriver/internal/provenance"
	"mcp-server-webdriver/internal/web"
)

// OriginOf spells the origin of an http or https URL as Firefox does. It is "" for any other.
func OriginOf(address string) string { return web.Origin(web.Address(address)) }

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

// DialogFrame returns the frame that has opened the tab's dialog, or nil.
func (t *Tab) DialogFrame() *Frame {
	if dialog := t.Dialog(); dialog != nil {
		return t.owner.frameWithID(dialog.context)
	}
	return nil
}
