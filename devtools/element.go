package devtools

import (
	"context"

	"mcp-server-webdriver/webdriver"
)

// ElementInfo is what [Inspect] tells of an element.
type ElementInfo struct {
	Ref string `json:"ref"`
	// OuterHTML has at most 4,000 characters.
	OuterHTML string `json:"outerHTML"`
	// Box is rounded, and relative to the viewport.
	Box struct {
		X      int `json:"x"`
		Y      int `json:"y"`
		Width  int `json:"width"`
		Height int `json:"height"`
	} `json:"bounding_box"`
	Visible bool `json:"visible"`
	// InViewport means wholly inside it.
	InViewport bool              `json:"in_viewport"`
	Attributes map[string]string `json:"attributes"`
	ARIA       struct {
		Role     string `json:"role"`
		Label    string `json:"label"`
		Disabled bool   `json:"disabled"`
		Hidden   bool   `json:"hidden"`
	} `json:"aria"`
	ChildCount int `json:"child_count"`
	// Text has at most 500 characters.
	Text string `json:"text_content"`
}

// Inspect describes an element without scrolling to it.
func Inspect(ctx context.Context, element *webdriver.Element) (info ElementInfo, err error) {
	_, err = element.Call(ctx, infoFunc, &info)
	return info, err
}
