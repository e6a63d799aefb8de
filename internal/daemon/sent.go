package daemon

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// sentKey is the context key of a func() to call once a request has been written. The SDK only tells when it is answered.
type sentKey struct{}

type reportingTransport struct{ mcp.Transport }

func (t reportingTransport) Connect(ctx context.Context) (mcp.Connection, error) {
	connection, err := t.Transport.Connect(ctx)
	return reportingConnection{connection}, err
}

type reportingConnection struct{ mcp.Connection }

func (c reportingConnection) Write(ctx context.Context, message jsonrpc.Message) error {
	if sent, ok := ctx.Value(sentKey{}).(func()); ok {
		defer sent()
	}
	return c.Connection.Write(ctx, message)
}
