package devtools

import (
	"cmp"
	"net/http"

	"mcp-server-webdriver/internal/contain"
)

// containingPanics wraps the caller's functions, which also run on goroutines where the caller cannot recover.
// Text that could not be masked is left out.
func (o Options) containingPanics() Options {
	given, client := o, *o.Client
	client.Transport = failingOnPanic{cmp.Or(client.Transport, http.DefaultTransport)}
	o.Client = &client
	o.Mask = func(text string) (masked string) {
		_ = contain.Panic("Mask", func() { masked = given.Mask(text) })
		return masked
	}
	o.MaskHeader = func(name, value string) (masked string) {
		_ = contain.Panic("MaskHeader", func() { masked = given.MaskHeader(name, value) })
		return masked
	}
	return o
}

type failingOnPanic struct{ http.RoundTripper }

func (t failingOnPanic) RoundTrip(request *http.Request) (response *http.Response, err error) {
	panicked := contain.Panic("the Client", func() { response, err = t.RoundTripper.RoundTrip(request) })
	return response, cmp.Or(panicked, err)
}
