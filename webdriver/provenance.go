package webdriver

import "context"

type witnessKey struct{}

// WithWitness returns a context in which witness sees each answer of a [Script], as JSON, with the origin of
// the frame that gave it. That tells where the parts of a result that spans frames are from. An opaque origin is "".
func WithWitness(ctx context.Context, witness func(origin, json string)) context.Context {
	return context.WithValue(ctx, witnessKey{}, witness)
}

// OriginOf spells the origin of an http or https URL as Firefox does. It is "" for any other.
func OriginOf(address string) string { return originOf(parseAddress(address)) }

// Origin asks for the origin of the frame's document, which its URL does not tell if it is sandboxed or about:blank.
func (f *Frame) Origin(ctx context.Context) (origin string, err error) {
	err = f.Call(WithWitness(ctx, func(from, _ string) { origin = from }), locationFunc, nil)
	return origin, err
}

// Origin is that of the frame that the element is in.
func (e *Element) Origin(ctx context.Context) (origin string, err error) {
	_, err = e.State(WithWitness(ctx, func(from, _ string) { origin = from }))
	return origin, err
}

// DialogFrame returns the frame that has opened the tab's dialog, or nil.
func (t *Tab) DialogFrame() *Frame {
	if dialog := t.Dialog(); dialog != nil {
		return t.owner.frameWithID(dialog.context)
	}
	return nil
}
