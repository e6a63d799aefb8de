package bidi

import "encoding/json"

// RemoteValue is a serialised JavaScript value. The shape of Value depends on Type.
type RemoteValue struct {
	Type       string          `json:"type"`
	Value      json.RawMessage `json:"value,omitempty"`
	SharedID   string          `json:"sharedId,omitempty"`
	InternalID string          `json:"internalId,omitempty"`
}

// Text returns the value of a string, or "".
func (v RemoteValue) Text() string {
	var s string
	_ = json.Unmarshal(v.Value, &s)
	return s
}

// SharedReference names a DOM node in a command.
type SharedReference struct {
	SharedID string `json:"sharedId"`
}

// EvaluateResult is the answer to script.evaluate and script.callFunction.
type EvaluateResult struct {
	Result           RemoteValue       `json:"result"`
	ExceptionDetails *ExceptionDetails `json:"exceptionDetails"`
}

// ExceptionDetails describes what a script threw.
type ExceptionDetails struct {
	Text       string     `json:"text"`
	StackTrace StackTrace `json:"stackTrace"`
}

// StackTrace lists frames, innermost first.
type StackTrace struct {
	CallFrames []StackFrame `json:"callFrames"`
}

// StackFrame is a position in a script. Lines and columns count from 0.
type StackFrame struct {
	FunctionName string `json:"functionName"`
	URL          string `json:"url"`
	LineNumber   int    `json:"lineNumber"`
	ColumnNumber int    `json:"columnNumber"`
}

// FromRealm is the part of an event that names the realm it came from.
type FromRealm struct {
	Source struct {
		Realm   string `json:"realm"`
		Context string `json:"context"`
	} `json:"source"`
}

// ContextID implements [EventParams].
func (r FromRealm) ContextID() string { return r.Source.Context }

// ChannelMessage is what a preload script sent through its channel.
type ChannelMessage struct {
	FromRealm
	Channel string      `json:"channel"`
	Data    RemoteValue `json:"data"`
}

// LogEntry is a console call (Type "console") or an uncaught error ("javascript").
type LogEntry struct {
	FromRealm
	Type       string        `json:"type"`
	Level      string        `json:"level"`
	Method     string        `json:"method"`
	Text       string        `json:"text"`
	Timestamp  Timestamp     `json:"timestamp"`
	Args       []RemoteValue `json:"args"`
	StackTrace StackTrace    `json:"stackTrace"`
}

// RealmInfo describes a realm that has come into being.
type RealmInfo struct {
	InContext
	Type    string `json:"type"`
	Sandbox string `json:"sandbox"`
}
