package bidi

import "encoding/json"

// RemoteValue is a serialised JavaScript value. The shape of Value depends on Type.
type RemoteValue struct {
	Type     string          `json:"type"`
	Value    json.RawMessage `json:"value,omitempty"`
	SharedID string          `json:"sharedId,omitempty"`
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

// The commands of the script module.
const (
	AddPreloadScript    Command[AddPreloadScriptParams, PreloadScript] = "script.addPreloadScript"
	RemovePreloadScript Command[PreloadScript, Empty]                  = "script.removePreloadScript"
	CallFunction        Command[CallFunctionParams, EvaluateResult]    = "script.callFunction"
	Evaluate            Command[EvaluateParams, EvaluateResult]        = "script.evaluate"
)

// Their parameters and results.
type (
	AddPreloadScriptParams struct {
		FunctionDeclaration string         `json:"functionDeclaration"`
		Arguments           []ChannelValue `json:"arguments,omitzero"`
		Contexts            []string       `json:"contexts,omitzero"`
		Sandbox             string         `json:"sandbox,omitzero"`
	}
	ChannelValue struct {
		Type  string            `json:"type"`
		Value ChannelProperties `json:"value"`
	}
	ChannelProperties struct {
		Channel string `json:"channel"`
	}
	PreloadScript struct {
		Script string `json:"script"`
	}
	CallFunctionParams struct {
		FunctionDeclaration string          `json:"functionDeclaration"`
		This                SharedReference `json:"this,omitzero"`
		Arguments           []any           `json:"arguments,omitzero"`
		Target              Target          `json:"target"`
		AwaitPromise        bool            `json:"awaitPromise"`
		UserActivation      bool            `json:"userActivation,omitzero"`
	}
	EvaluateParams struct {
		Expression   string `json:"expression"`
		Target       Target `json:"target"`
		AwaitPromise bool   `json:"awaitPromise"`
	}
	Target struct {
		Context string `json:"context"`
		Sandbox string `json:"sandbox,omitzero"`
	}
)
