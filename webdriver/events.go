package webdriver

import (
	"slices"

	"mcp-server-webdriver/internal/contain"
	"mcp-server-webdriver/webdriver/bidi"
)

// Event is a BiDi event and the frame that it belongs to. Frame is nil for an
// event of no known frame, such as one from a shared worker.
//
// A page that returns from the back-forward cache is announced as a committed
// navigation, which Firefox itself does not do.
type Event struct {
	bidi.Event
	Frame *Frame
}

// Listen passes every event to listener until stop is called. It runs on the
// socket's reader, before any waiting action learns of the event, so it must not
// block or wait for a command. A panic in it is logged with slog.
func (b *Browser) Listen(listener func(Event)) (stop func()) {
	b.locked(func() { b.listeners = append(slices.Clip(b.listeners), &listener) })
	return func() {
		b.locked(func() {
			b.listeners = slices.DeleteFunc(slices.Clone(b.listeners), func(l *func(Event)) bool { return l == &listener })
		})
	}
}

func (b *Browser) receive(raw bidi.Event) {
	var event Event
	var listeners []*func(Event)
	request, isRequest := raw.Params.(*bidi.NetworkEvent)
	// Firefox gives the request of an <object> or <embed> the navigation of the page around it.
	if isRequest && (request.Request.Destination == "object" || request.Request.Destination == "embed") {
		request.Navigation = ""
	}
	b.locked(func() {
		if info, ok := raw.Params.(*bidi.ContextInfo); ok && raw.Method == bidi.ContextCreated {
			b.addContext(*info)
		}
		event = Event{Event: raw, Frame: b.frames[raw.Params.ContextID()]}
		if event.Frame != nil && event.Frame.isRestoredBy(raw) {
			restored := &bidi.NavigationInfo{InContext: bidi.InContext{Context: event.Frame.id}, Navigation: event.Frame.navigation.id, URL: event.Frame.navigation.url}
			event.Event = bidi.Event{Method: bidi.NavigationCommitted, Params: restored}
			event.Frame.navigation.restored = true
		}
		listeners = b.listeners
	})
	for _, listener := range listeners {
		_ = contain.Panic("a listener", func() { (*listener)(event) })
	}
	if event.Frame != nil {
		b.locked(func() {
			event.Frame.apply(event.Event)
			b.announceChange()
		})
	}
	if isRequest && request.IsBlocked {
		go b.route(event.Method, request, event.Frame)
	}
}

// apply updates what is known of the frame and its tab.
func (f *Frame) apply(event bidi.Event) {
	switch params := event.Params.(type) {
	case *bidi.ContextInfo:
		if event.Method == bidi.ContextDestroyed {
			f.remove()
		}
	case *bidi.NavigationInfo:
		f.trackNavigation(event.Method, params)
	case *bidi.NetworkEvent:
		f.trackDocumentRequest(event.Method, params)
		if f.parent == nil && event.Method == bidi.BeforeRequestSent {
			f.tab.allowance.follow(params)
		}
		f.tab.traffic.track(event.Method, params, f.browser().tick(), f.tab.action != nil)
	case *bidi.Download:
		f.trackDownload(event.Method, params)
	case *bidi.ChannelMessage:
		f.trackIntent(params)
	case *bidi.UserPrompt:
		f.trackDialog(event.Method, params)
	case *bidi.FileDialog:
		if f.tab.action != nil {
			f.tab.action.fileDialog = params
		}
	}
}
