package bidi

import (
	"context"
	"net"
	"net/http"
)

var handshakeClient = &http.Client{Transport: &http.Transport{
	DisableKeepAlives: true,
	DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, address)
		if tcp, ok := conn.(*net.TCPConn); ok {
			return promptAcker{tcp}, nil
		}
		return conn, err
	},
}}

// promptAcker acknowledges what it reads at once. Firefox holds a second message
// back until the first is acknowledged, which a delayed ACK puts off for 40 ms.
type promptAcker struct{ *net.TCPConn }

func (c promptAcker) Read(p []byte) (int, error) {
	n, err := c.TCPConn.Read(p)
	if raw, rawErr := c.SyscallConn(); rawErr == nil {
		_ = raw.Control(acknowledgeNow)
	}
	return n, err
}
