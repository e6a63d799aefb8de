package tools

import (
	"regexp"
	"strings"

	"codeberg.org/readeck/go-readability/v2"
	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"
)

// markdown converts a document whose URLs are absolute, or only its main article.
func markdown(document string, articleOnly bool) (string, error) {
	root, err := html.Parse(strings.NewReader(document))
	if err != nil {
		return "", err
	}
	var heading string
	if articleOnly {
		article, err := readability.FromDocument(root, nil)
		if err != nil || article.Node == nil {
			return "", problem("No article was found on this page. Use format=markdown")
		}
		if root = article.Node; article.Title() != "" {
			heading = "# " + article.Title() + "\n\n"
		}
	}
	hideUnclosedBrackets(root)
	text, err := converter.NewConverter(converter.WithPlugins(
		base.NewBasePlugin(), commonmark.NewCommonmarkPlugin(), strikethrough.NewStrikethroughPlugin(),
		table.NewTablePlugin(table.WithHeaderPromotion(true), table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal), table.WithNewlineBehavior(table.NewlineBehaviorPreserve)),
	)).ConvertNode(root)
	return heading + strings.ReplaceAll(string(text), hiddenBracket, "["), err
}

const hiddenBracket = "\ufdd4" // a noncharacter

var bracketed = regexp.MustCompile(`\[[^][]*]?`)

// hideUnclosedBrackets keeps the converter from searching the rest of the line for the end of each.
func hideUnclosedBrackets(root *html.Node) {
	for node := range root.Descendants() {
		if node.Type == html.TextNode && strings.Contains(node.Data, "[") {
			node.Data = bracketed.ReplaceAllStringFunc(node.Data, func(part string) string {
				if strings.HasSuffix(part, "]") {
					return part
				}
				return hiddenBracket + part[1:]
			})
		}
	}
}
