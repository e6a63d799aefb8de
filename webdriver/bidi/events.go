package bidi

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/segmentio/encoding/json"
)

// Event is one event from the browser.
type Event struct {
	Method string
	// Params points to the type that the method's constant names.
	Params EventParams
}

// EventParams is implemented by the parameters of every event.
type EventParams interface {
	// ContextID names the browsing context of the event, or is empty.
	ContextID() string
}

// Events with [*ContextInfo].
const (
	ContextCreated   = "browsingContext.contextCreated"
	ContextDestroyed = "browsingContext.contextDestroyed"
)

// Events with [*NavigationInfo].
const (
	NavigationStarted   = "browsingContext.navigationStarted"
	NavigationCommitted = "browsingContext.navigationCommitted"
	NavigationFailed    = "browsingContext.navigationFailed"
	FragmentNavigated   = "browsingContext.fragmentNavigated"
	HistoryUpdated      = "browsingContext.historyUpdated"
	DOMContentLoaded    = "browsingContext.domContentLoaded"
	Load                = "browsingContext.load"
)

// Events with [*Download].
const (
	DownloadWillBegin = "browsingContext.downloadWillBegin"
	DownloadEnd       = "browsingContext.downloadEnd"
)

// Events with [*UserPrompt].
const (
	UserPromptOpened = "browsingContext.userPromptOpened"
	UserPromptClosed = "browsingContext.userPromptClosed"
)

// Events with [*NetworkEvent].
const (
	BeforeRequestSent = "network.beforeRequestSent"
	ResponseStarted   = "network.responseStarted"
	ResponseCompleted = "network.responseCompleted"
	FetchError        = "network.fetchError"
	AuthRequired      = "network.authRequired"
)

// Events with a type of their own: [*LogEntry], [*ChannelMessage], [*RealmInfo] and [*FileDialog].
const (
	EntryAdded       = "log.entryAdded"
	Message          = "script.message"
	RealmCreated     = "script.realmCreated"
	FileDialogOpened = "input.fileDialogOpened"
)

// ExtensionEvent is an event of a module that is not in the specification, whose name has a colon.
type ExtensionEvent struct {
	InContext
	Body json.RawMessage `json:"body"`
}

var eventDecoders = map[string]func(json.RawMessage) (EventParams, error){
	ContextCreated:      decodeAs[ContextInfo],
	ContextDestroyed:    decodeAs[ContextInfo],
	NavigationStarted:   decodeAs[NavigationInfo],
	NavigationCommitted: decodeAs[NavigationInfo],
	NavigationFailed:    decodeAs[NavigationInfo],
	FragmentNavigated:   decodeAs[NavigationInfo],
	HistoryUpdated:      decodeAs[NavigationInfo],
	DOMContentLoaded:    decodeAs[NavigationInfo],
	Load:                decodeAs[NavigationInfo],
	DownloadWillBegin:   decodeAs[Download],
	DownloadEnd:         decodeAs[Download],
	UserPromptOpened:    decodeAs[UserPrompt],
	UserPromptClosed:    decodeAs[UserPrompt],
	BeforeRequestSent:   decodeAs[NetworkEvent],
	ResponseStarted:     decodeAs[NetworkEvent],
	ResponseCompleted:   decodeAs[NetworkEvent],
	FetchError:          decodeAs[NetworkEvent],
	AuthRequired:        decodeAs[NetworkEvent],
	EntryAdded:          decodeAs[LogEntry],
	Message:             decodeAs[ChannelMessage],
	RealmCreated:        decodeAs[RealmInfo],
	FileDialogOpened:    decodeAs[FileDialog],
}

// KnownEvents lists the events that this package can decode, for session.subscribe.
func KnownEvents() []string { return slices.Sorted(maps.Keys(eventDecoders)) }

func decodeAs[T any, P interface {
	*T
	EventParams
}](raw json.RawMessage) (EventParams, error) {
	params := P(new(T))
	return params, json.Unmarshal(raw, params)
}

func decodeEvent(method string, raw json.RawMessage) (Event, error) {
	decode, known := eventDecoders[method]
	if strings.Contains(method, ":") {
		decode, known = decodeAs[ExtensionEvent], true
	}
	if !known {
		return Event{}, fmt.Errorf("unknown event %q", method)
	}
	params, err := decode(raw)
	return Event{Method: method, Params: params}, err
}
