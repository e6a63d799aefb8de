// Package tools defines the tools, and nothing else. Each is one value, made by define.
package tools

import (
	"context"
	"slices"
	"strings"

	"mcp-server-webdriver/internal/toolkit"
)

var registry toolkit.Catalog

// define adds a tool to the catalog.
func define[A any](s toolkit.Spec, handle func(ctx context.Context, c *toolkit.Call, in A) error) toolkit.Definition[A] {
	defined := toolkit.Define(s, handle)
	registry = append(registry, defined.Tool)
	return defined
}

// Catalog lists every tool.
func Catalog() toolkit.Catalog {
	return slices.SortedFunc(slices.Values(registry), func(a, b *toolkit.Tool) int { return strings.Compare(a.Name, b.Name) })
}

// none is the arguments of a tool that has none.
type none struct{}

// target is embedded in the arguments of a tool that works on one element.
type target struct {
	Selector string `json:"selector" audit:"shown" required:""`
}
