package bidi

// The commands of the input module.
const (
	PerformActions Command[PerformActionsParams, Empty] = "input.performActions"
	ReleaseActions Command[InContext, Empty]            = "input.releaseActions"
	SetFiles       Command[SetFilesParams, Empty]       = "input.setFiles"
)

// Their parameters and results.
type (
	PerformActionsParams struct {
		Context string          `json:"context"`
		Actions []SourceActions `json:"actions"`
	}
	SourceActions struct {
		Type       string            `json:"type"`
		ID         string            `json:"id"`
		Actions    []Action          `json:"actions"`
		Parameters PointerParameters `json:"parameters,omitzero"`
	}
	PointerParameters struct {
		PointerType string `json:"pointerType"`
	}
	Action struct {
		Type     string   `json:"type"`
		Value    string   `json:"value,omitzero"`
		X        *float64 `json:"x,omitzero"`
		Y        *float64 `json:"y,omitzero"`
		Button   *int     `json:"button,omitzero"`
		Duration *int64   `json:"duration,omitzero"`
	}
	SetFilesParams struct {
		Context string          `json:"context"`
		Element SharedReference `json:"element"`
		Files   []string        `json:"files"`
	}
)
