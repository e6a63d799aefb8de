package bidi

import "time"

// Timestamp counts milliseconds since the epoch.
type Timestamp float64

// Time converts the timestamp.
func (t Timestamp) Time() time.Time { return time.UnixMicro(int64(t * 1000)).UTC() }

// InContext is the part of an event that names its browsing context.
type InContext struct {
	Context string `json:"context"`
}

// ContextID implements [EventParams].
func (c InContext) ContextID() string { return c.Context }

// ContextInfo describes a tab or a frame.
type ContextInfo struct {
	InContext
	Parent         string        `json:"parent"`
	URL            string        `json:"url"`
	UserContext    string        `json:"userContext"`
	ClientWindow   string        `json:"clientWindow"`
	OriginalOpener string        `json:"originalOpener"`
	Children       []ContextInfo `json:"children"`
}

// NavigationInfo describes one step of a navigation.
type NavigationInfo struct {
	InContext
	Navigation string    `json:"navigation"`
	Timestamp  Timestamp `json:"timestamp"`
	URL        string    `json:"url"`
}

// Download describes the start or the end of a download.
type Download struct {
	NavigationInfo
	SuggestedFilename string `json:"suggestedFilename"`
	Status            string `json:"status"` // "complete" or "canceled"
	Filepath          string `json:"filepath"`
}

// UserPrompt describes an alert, confirm, prompt or beforeunload dialog.
type UserPrompt struct {
	InContext
	Type         string `json:"type"`
	Message      string `json:"message"`
	DefaultValue string `json:"defaultValue"`
}

// FileDialog describes a file picker that a page asked for.
type FileDialog struct {
	InContext
	Element *RemoteValue `json:"element"`
}
