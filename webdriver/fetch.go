package webdriver

import (
	"cmp"
	"context"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"mcp-server-webdriver/internal/limit"
	"mcp-server-webdriver/internal/web"
	"mcp-server-webdriver/webdriver/bidi"
)

// FetchRequest is a request for [Frame.Fetch].
type FetchRequest struct {
	// URL takes the forms of [ResolveURL].
	URL string
	// Method defaults to GET, or to POST if there is a body.
	Method string
	// Headers go only to the origin of URL, and not to others that it redirects to.
	Headers map[string]string
	Body    string
	// Transport makes the connections. The default is [http.DefaultTransport].
	Transport http.RoundTripper
}

// FetchHop is one request and its answer.
type FetchHop struct {
	URL      string
	Status   int
	Sent     http.Header
	Received http.Header
}

// FetchResponse is the last hop of a fetch, and the redirects that led to it.
type FetchResponse struct {
	FetchHop
	Redirects []FetchHop
	Body      []byte
}

// Fetch makes a request with the cookies and user agent of the frame's tab, and
// gives the browser the cookies that come back. It is sent from this process, so
// CORS, CSP, mocks and offline emulation do not apply. The [Policy] is asked
// about every hop. An HTTP error is not an error here.
func (f *Frame) Fetch(ctx context.Context, r FetchRequest) (*FetchResponse, error) {
	request, err := r.build(ctx, f.URL())
	if err != nil {
		return nil, err
	}
	userAgent, err := bidi.Evaluate.Call(ctx, f, f.evaluation("navigator.userAgent"))
	if err != nil {
		return nil, err
	}
	trip := &fetching{FetchRequest: r, frame: f, first: request.URL, userAgent: userAgent.Result.Text()}
	client := http.Client{Transport: trip, CheckRedirect: func(_ *http.Request, via []*http.Request) error {
		if len(via) > limit.Redirects {
			return failure(ErrNavigation, "The server redirected more than %d times", limit.Redirects)
		}
		return nil
	}}
	response, err := client.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return nil, failed.Err
	}
	defer response.Body.Close()
	last := len(trip.hops) - 1
	body, err := readBody(response)
	if err != nil {
		return nil, err
	}
	return &FetchResponse{FetchHop: trip.hops[last], Redirects: trip.hops[:last], Body: body}, nil
}

// IsSafe reports whether the request only reads, and so may be repeated.
func (r FetchRequest) IsSafe() bool { return isSafeMethod(r.method()) }

func isSafeMethod(method string) bool { return method == http.MethodGet || method == http.MethodHead }

func (r FetchRequest) method() string {
	if r.Method == "" && r.Body != "" {
		return http.MethodPost
	}
	return cmp.Or(strings.ToUpper(r.Method), http.MethodGet)
}

func (r FetchRequest) build(ctx context.Context, page string) (*http.Request, error) {
	method := r.method()
	if err := validateMessage(method, r.Headers, r.Body); err != nil {
		return nil, err
	}
	if method == http.MethodConnect || method == http.MethodTrace {
		return nil, failure(ErrInvalid, "Browsers do not send %s. Use another method", method)
	}
	for name := range r.Headers {
		if slices.Contains([]string{"accept-encoding", "connection", "cookie", "host", "upgrade"}, strings.ToLower(name)) {
			return nil, failure(ErrInvalid, "Header %s is the browser's to set. Leave it out", name)
		}
	}
	address, err := ResolveURL(r.URL, page)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, method, address, strings.NewReader(r.Body))
	if err != nil || web.Origin(request.URL) == "" {
		return nil, failure(ErrInvalid, "Only a valid http or https URL can be fetched").showing(address)
	}
	request.URL.RawQuery = strings.ReplaceAll(request.URL.RawQuery, " ", "%20")
	return request, nil
}

func readBody(response *http.Response) ([]byte, error) {
	tooLarge := failure(ErrInvalid, "The server answered %d, with a body over the limit of %d MB. Ask for a part with a Range header", response.StatusCode, limit.FetchBytes>>20)
	if response.ContentLength > limit.FetchBytes && response.Request.Method != http.MethodHead {
		return nil, tooLarge
	}
	body, err := io.ReadAll(io.LimitReader(response.Body, limit.FetchBytes+1))
	if err != nil {
		return nil, failure(ErrNavigation, "The server answered %d, but its body broke off or had not ended after %d bytes", response.StatusCode, len(body)).showing(err.Error())
	}
	if len(body) > limit.FetchBytes {
		return nil, tooLarge
	}
	return body, nil
}

// fetching is one call of Fetch. It does for each hop what the browser would.
type fetching struct {
	FetchRequest
	frame     *Frame
	first     *url.URL
	userAgent string
	crossSite bool // a redirect has left the first URL's site
	hops      []FetchHop
}

func (f *fetching) RoundTrip(request *http.Request) (*http.Response, error) {
	ctx, tab, target := request.Context(), f.frame.tab, request.URL
	if err := tab.owner.checkURL(ctx, target.String()); err != nil {
		return nil, err
	}
	cookies, err := tab.firstPartyCookies(ctx, target)
	if err != nil {
		return nil, err
	}
	f.crossSite = f.crossSite || web.Site(target) != web.Site(f.first)
	request = request.Clone(ctx)
	f.setHeaders(request, cookies)
	response, err := cmp.Or(f.Transport, http.DefaultTransport).RoundTrip(request)
	if err != nil {
		return nil, &FetchError{URL: target.String(), Err: err}
	}
	f.hops = append(f.hops, FetchHop{URL: target.String(), Status: response.StatusCode, Sent: request.Header, Received: response.Header})
	for _, line := range response.Header.Values("Set-Cookie") {
		if err := tab.receiveCookie(ctx, target, line); err != nil {
			return nil, errors.Join(err, response.Body.Close())
		}
	}
	return response, nil
}

func (f *fetching) setHeaders(request *http.Request, cookies []Cookie) {
	header, origin := request.Header, web.Origin(request.URL)
	isSafe := isSafeMethod(request.Method)
	header.Del("Referer") // net/http would tell the next site the whole of the last URL
	header.Set("User-Agent", f.userAgent)
	header.Set("Accept", "*/*")
	if request.ContentLength > 0 {
		header.Set("Content-Type", typeOfBody(f.Body))
	}
	// Servers check these two against forged requests.
	if page := f.frame.address(); web.Origin(page) == origin && !f.crossSite {
		header.Set("Referer", origin+page.EscapedPath())
		if !isSafe {
			header.Set("Origin", origin)
		}
	}
	for name, value := range f.Headers {
		if origin == web.Origin(f.first) || strings.EqualFold(name, "Content-Type") {
			header.Set(name, value)
		}
	}
	cookies = slices.DeleteFunc(cookies, func(c Cookie) bool {
		return f.crossSite && (c.SameSite == "Strict" || (c.SameSite == "Lax" && !isSafe))
	})
	if line := cookieHeader(cookies, request.URL); line != "" {
		header.Set("Cookie", line)
	}
}

// FetchError is a request of [Frame.Fetch] that got no answer.
type FetchError struct {
	URL string
	Err error
}

func (e *FetchError) Error() string { return e.URL + ": " + e.Err.Error() }

func (e *FetchError) Unwrap() error { return e.Err }
