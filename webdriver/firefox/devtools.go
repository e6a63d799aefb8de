package firefox

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"strconv"
	"strings"
)

// maxPacketBytes is far more than the few answers that are asked for.
const maxPacketBytes = 1 << 20

// devtoolsConn speaks as much of Firefox's DevTools protocol as it takes to evaluate a script in the main process.
type devtoolsConn struct {
	net.Conn
	packets *bufio.Reader
	console string // the main process's console actor
}

// packet has the members of the answers that are asked for.
type packet struct {
	From, Type, Error, Message string
	ProcessDescriptor          struct{ Actor string }
	Process                    struct{ ConsoleActor string }
	HasException               bool
	ExceptionMessage           any
}

// greetDevtools waits for Firefox to accept a connection, and finds the main process. It closes the connection if it fails.
func greetDevtools(ctx context.Context, conn net.Conn) (*devtoolsConn, error) {
	c := &devtoolsConn{Conn: conn, packets: bufio.NewReader(conn)}
	var process, target packet
	_, err := c.await(ctx, "root", "")
	if err == nil {
		process, err = c.ask(ctx, map[string]any{"to": "root", "type": "getProcess", "id": 0}, "")
	}
	if err == nil {
		target, err = c.ask(ctx, map[string]any{"to": process.ProcessDescriptor.Actor, "type": "getTarget"}, "")
	}
	if err != nil {
		return nil, errors.Join(err, conn.Close())
	}
	c.console = target.Process.ConsoleActor
	return c, nil
}

// evaluate runs a script with the browser's own rights.
func (c *devtoolsConn) evaluate(ctx context.Context, script string) error {
	result, err := c.ask(ctx, map[string]any{"to": c.console, "type": "evaluateJSAsync", "text": script}, "evaluationResult")
	if err == nil && result.HasException {
		return fmt.Errorf("%.300v", result.ExceptionMessage)
	}
	return err
}

// ask sends a request, and returns the event of that type which follows, or for "" the answer.
func (c *devtoolsConn) ask(ctx context.Context, request map[string]any, event string) (packet, error) {
	body, err := json.Marshal(request)
	if err != nil {
		return packet{}, err
	}
	defer context.AfterFunc(ctx, func() { c.Close() })()
	if _, err := fmt.Fprintf(c, "%d:%s", len(body), body); err != nil {
		return packet{}, errors.Join(context.Cause(ctx), err)
	}
	return c.await(ctx, request["to"], event)
}

func (c *devtoolsConn) await(ctx context.Context, actor any, event string) (packet, error) {
	defer context.AfterFunc(ctx, func() { c.Close() })()
	for {
		p, err := c.read()
		switch {
		case err != nil:
			return p, errors.Join(context.Cause(ctx), err)
		case p.Error != "":
			return p, fmt.Errorf("%s: %.300s", p.Error, p.Message)
		case p.From == actor && p.Type == event:
			return p, nil
		}
	}
}

func (c *devtoolsConn) read() (p packet, err error) {
	prefix, err := c.packets.ReadSlice(':')
	if err != nil {
		return p, err
	}
	size, err := strconv.Atoi(strings.TrimSuffix(string(prefix), ":"))
	if err != nil || size < 0 || size > maxPacketBytes {
		return p, fmt.Errorf("not a DevTools packet: %.40q", prefix)
	}
	body := make([]byte, size)
	if _, err := io.ReadFull(c.packets, body); err != nil {
		return p, err
	}
	return p, json.Unmarshal(body, &p)
}
