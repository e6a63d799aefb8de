package stdio

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/base64"
	"io"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// imageBypass carries images past the SDK, which scans a result three times as
// it encodes it: a sixth of a screenshot's time. The SDK gets a ticket, and
// Write puts the image in its place.
type imageBypass struct {
	io.WriteCloser
	held sync.Map // the ticket, as it stands in the message → the image
}

func (b *imageBypass) middleware(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, request)
		// A cancelled call's result may never be written.
		if called, ok := result.(*mcp.CallToolResult); ok && called != nil && ctx.Err() == nil {
			for _, content := range called.Content {
				if image, ok := content.(*mcp.ImageContent); ok {
					ticket := []byte(rand.Text())
					b.held.Store(base64.StdEncoding.EncodeToString(ticket), image.Data)
					image.Data = ticket
				}
			}
		}
		return result, err
	}
}

func (b *imageBypass) Write(message []byte) (int, error) {
	whole := message
	for ticket, image := range b.held.Range {
		if before, after, found := bytes.Cut(whole, []byte(ticket.(string))); found {
			b.held.Delete(ticket)
			data := image.([]byte)
			room := slices.Grow(slices.Clip(before), base64.StdEncoding.EncodedLen(len(data))+len(after))
			whole = append(base64.StdEncoding.AppendEncode(room, data), after...)
		}
	}
	_, err := b.WriteCloser.Write(whole)
	return len(message), err
}
