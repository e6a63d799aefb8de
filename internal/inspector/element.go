package inspector

import "mcp-server-webdriver/webdriver/bidi"

// The commands that tell what stands behind an element.
var (
	Components  = bidi.Command[OnElement, Rendering](module + "components")
	Handlers    = bidi.Command[OnElement, Listening](module + "handlers")
	InactiveCSS = bidi.Command[OnElement, Inactive](module + "inactiveCSS")
)

// OnElement names an element.
type OnElement struct {
	Context  string `json:"context"`
	SharedID string `json:"sharedId"`
	// All makes [Handlers] tell of other events than a click's, and of the element's content.
	All bool `json:"all"`
}

// Rendering has the component that rendered an element, then the one that rendered that, and so on.
type Rendering struct {
	Framework string
	// IsAround is set if they rendered only an ancestor.
	IsAround   bool
	Components []Component
}

// Component is placed in the script that Ran, or where its compiler says that it was Written, or both.
type Component struct {
	Name string
	// Declared is where a function declares the Name, which a bundler may have changed.
	Declared     Frame
	Ran, Written Frame
	Props        []struct {
		Name string
		Excerpt
	}
	MoreProps int
}

// Listening tells what an element's events reach.
type Listening struct {
	// BuiltIn says what Firefox itself does with a click, as in "it is a link".
	BuiltIn string
	// IsPartial is set if the element's content was too large to examine.
	IsPartial bool
	Handlers  []Handler
}

// Handler is a function of the page, behind its framework's wrappers.
type Handler struct {
	Type       string
	HearsClick bool
	// On names the target that it is on, unless that is the element, and Selector is what it is delegated for.
	On, Selector string
	At           Frame
	// Attribute is the code of a handler that is written in HTML.
	Attribute Excerpt
}

// Inactive says, by property, why declaring it has no effect on an element.
type Inactive struct {
	Reasons map[string]string
}
