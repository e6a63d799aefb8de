package bidi

import (
	"encoding/base64"
	"strings"
)

// NetworkEvent describes one step of a request. The hops of a redirect share a
// request id and differ in RedirectCount.
type NetworkEvent struct {
	InContext
	IsBlocked     bool          `json:"isBlocked"`
	Navigation    string        `json:"navigation"`
	RedirectCount int           `json:"redirectCount"`
	Timestamp     Timestamp     `json:"timestamp"`
	Request       RequestData   `json:"request"`
	Response      *ResponseData `json:"response"`
	ErrorText     string        `json:"errorText"`
}

// RequestData describes a request.
type RequestData struct {
	ID            string          `json:"request"`
	URL           string          `json:"url"`
	Method        string          `json:"method"`
	Headers       Headers         `json:"headers"`
	BodySize      int64           `json:"bodySize"`
	Destination   string          `json:"destination"`
	InitiatorType string          `json:"initiatorType"`
	Timings       FetchTimingInfo `json:"timings"`
}

// ResponseData describes a response.
type ResponseData struct {
	Protocol   string  `json:"protocol"`
	Status     int     `json:"status"`
	StatusText string  `json:"statusText"`
	FromCache  bool    `json:"fromCache"`
	Headers    Headers `json:"headers"`
	MimeType   string  `json:"mimeType"`
	BodySize   int64   `json:"bodySize"`
	Content    struct {
		Size int64 `json:"size"`
	} `json:"content"`
}

// FetchTimingInfo holds the phases of a request. Firefox gives 0 for a skipped phase.
type FetchTimingInfo struct {
	RequestTime   Timestamp `json:"requestTime"`
	DNSStart      Timestamp `json:"dnsStart"`
	DNSEnd        Timestamp `json:"dnsEnd"`
	ConnectStart  Timestamp `json:"connectStart"`
	ConnectEnd    Timestamp `json:"connectEnd"`
	TLSStart      Timestamp `json:"tlsStart"`
	RequestStart  Timestamp `json:"requestStart"`
	ResponseStart Timestamp `json:"responseStart"`
	ResponseEnd   Timestamp `json:"responseEnd"`
}

// BytesValue is text, or bytes in base64.
type BytesValue struct {
	Type  string `json:"type"`
	Value string `json:"value"`
}

// Text makes a BytesValue of s.
func Text(s string) BytesValue { return BytesValue{Type: "string", Value: s} }

// Bytes makes a BytesValue of data. It also keeps UTF-8 whole: of a [Text], Firefox would send one byte for each character.
func Bytes(data []byte) BytesValue {
	return BytesValue{Type: "base64", Value: base64.StdEncoding.EncodeToString(data)}
}

// String decodes the value.
func (v BytesValue) String() string {
	if v.Type != "base64" {
		return v.Value
	}
	data, _ := base64.StdEncoding.DecodeString(v.Value)
	return string(data)
}

// Header is one HTTP header.
type Header struct {
	Name  string     `json:"name"`
	Value BytesValue `json:"value"`
}

// Headers are HTTP headers in the order sent.
type Headers []Header

// Get returns the first header of that name, in any letter case, or "".
func (h Headers) Get(name string) string {
	for _, header := range h {
		if strings.EqualFold(header.Name, name) {
			return header.Value.String()
		}
	}
	return ""
}

// The commands of the network module.
const (
	AddIntercept     Command[AddInterceptParams, Intercept]                      = "network.addIntercept"
	RemoveIntercept  Command[Intercept, Empty]                                   = "network.removeIntercept"
	ContinueRequest  Command[HeldRequest, Empty]                                 = "network.continueRequest"
	FailRequest      Command[HeldRequest, Empty]                                 = "network.failRequest"
	ContinueWithAuth Command[ContinueWithAuthParams, Empty]                      = "network.continueWithAuth"
	ProvideResponse  Command[ProvideResponseParams, Empty]                       = "network.provideResponse"
	AddDataCollector Command[AddDataCollectorParams, struct{ Collector string }] = "network.addDataCollector"
	GetData          Command[DataParams, struct{ Bytes BytesValue }]             = "network.getData"
	DisownData       Command[DataParams, Empty]                                  = "network.disownData"
)

// Their parameters and results.
type (
	AddInterceptParams struct {
		Phases   []string `json:"phases"`
		Contexts []string `json:"contexts,omitzero"`
	}
	Intercept struct {
		Intercept string `json:"intercept"`
	}
	HeldRequest struct {
		Request string `json:"request"`
	}
	ContinueWithAuthParams struct {
		Request     string          `json:"request"`
		Action      string          `json:"action"`
		Credentials AuthCredentials `json:"credentials,omitzero"`
	}
	AuthCredentials struct {
		Type     string `json:"type"`
		Username string `json:"username"`
		Password string `json:"password"`
	}
	ProvideResponseParams struct {
		Request      string     `json:"request"`
		StatusCode   int        `json:"statusCode"`
		ReasonPhrase string     `json:"reasonPhrase"`
		Headers      Headers    `json:"headers"`
		Body         BytesValue `json:"body"`
	}
	AddDataCollectorParams struct {
		DataTypes          []string `json:"dataTypes"`
		MaxEncodedDataSize int      `json:"maxEncodedDataSize"`
	}
	DataParams struct {
		Request   string `json:"request"`
		DataType  string `json:"dataType"`
		Collector string `json:"collector,omitzero"`
	}
)
