// Package tools offers the browser to MCP clients.
//
// A tool is one value, made by define. Every call passes through one dispatcher,
// which gates, decodes, locks, bounds and audits it, and every answer through
// one reply builder, which masks, caps and envelopes it.
package tools

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// Toolset is how many of the tools are offered. Each set includes the smaller ones.
type Toolset string

// The toolsets.
const (
	Core     Toolset = "core"
	Standard Toolset = "standard"
	Full     Toolset = "full"
)

// Toolsets lists the sets, smallest first.
var Toolsets = []Toolset{Core, Standard, Full}

func (s Toolset) includes(other Toolset) bool {
	return slices.Index(Toolsets, other) <= slices.Index(Toolsets, s)
}

// need is what the dispatcher gets ready for a tool.
type need int

const (
	// needsTab starts the browser if need be, and waits for the tab's turn. The tool gains a tab parameter.
	needsTab need = iota
	// needsTabNow waits only briefly for its turn, for tools that must work beside a slow or stuck call.
	needsTabNow
	// needsTabSelected is needsTab for a tool that selects the tab and its top frame.
	needsTabSelected
	needsNothing
)

// effect is what a tool does to the world. It decides the gate and the hints.
type effect int

const (
	reads effect = iota
	// browses changes what the browser shows, or writes a file, and is allowed in read-only mode.
	browses
	// writes needs WEBDRIVER_READONLY=false.
	writes
	// delegates may do whatever the tools that it calls may.
	delegates
)

// spec describes a tool.
type spec struct {
	Name string
	// Description is for the agent, and is paid for in every conversation.
	Description string
	// Details is for the reference in docs/.
	Details string
	Set     Toolset
	Effect  effect
	Needs   need
}

type tool struct {
	spec
	params func() *param
	run    func(ctx context.Context, c *call, arguments []byte) error
}

var registry []*tool

// define registers a tool. The fields of A are its parameters: see [param].
func define[A any](s spec, handle func(ctx context.Context, c *call, in A) error) *tool {
	t := &tool{spec: s}
	t.params = sync.OnceValue(func() *param {
		p := paramOf(reflect.TypeFor[A](), "")
		if s.Needs != needsNothing {
			p.fields = append(p.fields, &param{name: "tab", kind: "string"})
		}
		return p
	})
	t.run = func(ctx context.Context, c *call, arguments []byte) error {
		defer c.host.loans.end(c)
		arguments, err := c.unmask(ctx, t.params(), arguments)
		if err != nil {
			return err
		}
		in, err := decode[A](arguments)
		if err != nil {
			return err
		}
		return handle(ctx, c, in)
	}
	registry = append(registry, t)
	return t
}

// allTools lists the tools by name.
func allTools() []*tool {
	return slices.SortedFunc(slices.Values(registry), func(a, b *tool) int { return strings.Compare(a.Name, b.Name) })
}

func toolNamed(name string) *tool {
	if i := slices.IndexFunc(registry, func(t *tool) bool { return t.Name == name }); i >= 0 {
		return registry[i]
	}
	return nil
}

func (t *tool) declaration() *mcp.Tool {
	declared := &mcp.Tool{Name: t.Name, Description: t.Description, InputSchema: t.params().schema()}
	switch t.Effect {
	case reads:
		declared.Annotations = &mcp.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true}
	case browses:
		declared.Annotations = &mcp.ToolAnnotations{DestructiveHint: new(false)}
	case writes, delegates:
		declared.Annotations = &mcp.ToolAnnotations{} // destructive is the default
	}
	return declared
}

// problem is an error in our own words and the agent's, with nothing from a page.
type problem string

func (p problem) Error() string { return string(p) }

func problemf(format string, args ...any) error { return problem(fmt.Sprintf(format, args...)) }

type none struct{}
