package markdown

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

const (
	maxColspan = 1000 // as in HTML
	maxRowspan = math.MaxUint16
	// A table with more blanks than this is written as lines, since Markdown would spell out each one.
	maxBlanksPerCell = 20
)

// alignTables has the converter write each cell in the row and column where a browser shows it.
func alignTables(root *html.Node) {
	for _, node := range slices.Collect(root.Descendants()) {
		switch node.DataAtom {
		case atom.Table:
			if !fillSpans(node) {
				node.Attr = []html.Attribute{{Key: "role", Val: "presentation"}}
			}
		case atom.Tfoot:
			table := node.Parent
			table.RemoveChild(node)
			table.AppendChild(node)
		case atom.Tr:
			if len(childrenTagged(node, atom.Td, atom.Th)) == 0 {
				node.Parent.RemoveChild(node)
			}
		case atom.Th: // the first row that had one would be moved to the top
			node.DataAtom, node.Data = atom.Td, "td"
		}
	}
}

// fillSpans replaces spans by empty cells, and reports whether the table is dense enough to be written as one.
// The converter would put a row's second span in the wrong column, and fill all that one claims beyond the table.
func fillSpans(table *html.Node) bool {
	var rows, columns, cells int
	isSparse := func() bool { return (rows+1)*columns > (cells+maxBlanksPerCell)*maxBlanksPerCell }
	for section := range table.ChildNodes() {
		var takenUntil []int // for each column, the first row that no earlier cell covers
		for _, row := range childrenTagged(section, atom.Tr) {
			column := 0
			for _, cell := range childrenTagged(row, atom.Td, atom.Th) {
				cells++
				for ; column < len(takenUntil) && takenUntil[column] > rows; column++ {
					row.InsertBefore(&html.Node{Type: html.ElementNode, DataAtom: atom.Td, Data: "td"}, cell)
				}
				across, down := takeSpans(cell)
				takenUntil = append(takenUntil, make([]int, max(column+across-len(takenUntil), 0))...)
				for i := range across {
					takenUntil[column+i] = max(takenUntil[column+i], rows+down)
				}
				column++
				columns = max(columns, column)
				if isSparse() {
					return false
				}
			}
			rows++
		}
	}
	return !isSparse()
}

// takeSpans reads a cell's spans as a browser does, and removes them.
func takeSpans(cell *html.Node) (across, down int) {
	across, down = takeNumber(cell, "colspan"), cmp.Or(takeNumber(cell, "rowspan"), maxRowspan)
	return min(max(across, 1), maxColspan), min(max(down, 1), maxRowspan)
}

// takeNumber removes an attribute. One that is absent or no number counts as 1.
func takeNumber(node *html.Node, name string) int {
	number := 1
	if i := slices.IndexFunc(node.Attr, func(attr html.Attribute) bool { return attr.Key == name }); i >= 0 {
		_, _ = fmt.Sscanf(node.Attr[i].Val, "%d", &number)
		node.Attr = slices.Delete(node.Attr, i, i+1)
	}
	return number
}

func childrenTagged(parent *html.Node, tags ...atom.Atom) []*html.Node {
	return slices.DeleteFunc(slices.Collect(parent.ChildNodes()), func(child *html.Node) bool { return !isTag(child, tags...) })
}
