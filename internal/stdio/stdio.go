// Package stdio serves MCP on standard input and output.
package stdio

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"regexp"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"mcp-server-webdriver/internal/toolkit"
)

// Transport answers a line that is too long, or is no message, with an
// error. The SDK would end the session, and the browser with it.
func Transport(server *toolkit.Server) mcp.Transport {
	out := &imageBypass{WriteCloser: os.Stdout}
	server.AddReceivingMiddleware(out.middleware)
	in := bufio.NewReader(os.Stdin)
	messages := server.InOrder(func() ([]byte, error) { return readMessage(in) })
	return &mcp.IOTransport{Reader: io.NopCloser(messages), Writer: out, MaxLineLength: -1}
}

func readMessage(in *bufio.Reader) ([]byte, error) {
	for {
		switch line, isWhole, err := readLine(in); {
		case err != nil:
			return nil, err
		case !isWhole:
			refuse(line, jsonrpc.CodeInvalidRequest, fmt.Sprintf("The message is over the limit of %d MiB", mcp.DefaultMaxLineLength>>20))
		case len(line) == 0:
		case !json.Valid(line):
			refuse(line, jsonrpc.CodeParseError, "The line is not JSON. Send one message on each line")
		case !isMessage(line):
			refuse(line, jsonrpc.CodeInvalidRequest, "The line is not a JSON-RPC 2.0 message")
		default:
			return append(line, '\n'), nil
		}
	}
}

// readLine gives only the two ends of a line that is too long.
func readLine(in *bufio.Reader) (line []byte, isWhole bool, err error) {
	const endLength = 512
	for isWhole = true; ; {
		part, err := in.ReadSlice('\n')
		if line = append(line, part...); len(line) > mcp.DefaultMaxLineLength {
			line, isWhole = slices.Delete(line, endLength, len(line)-endLength), false
		}
		if errors.Is(err, bufio.ErrBufferFull) {
			continue
		}
		if len(line) > 0 {
			err = nil // the next read meets it again
		}
		return bytes.TrimSpace(line), isWhole, err
	}
}

func isMessage(line []byte) bool {
	batch := toolkit.Messages(line)
	return len(batch) > 0 && !slices.ContainsFunc(batch, func(message json.RawMessage) bool {
		_, err := jsonrpc.DecodeMessage(message)
		return err != nil
	})
}

// refuse names the request if its id comes before or after its parameters, so that the client stops waiting.
func refuse(line []byte, code int, message string) {
	const idMember = `"id"\s*:\s*(\d+|"[\w-]*")`
	id := []byte("null")
	ends := regexp.MustCompile(`^\{(?:\s*"\w+"\s*:\s*"[^"\\]*"\s*,)*\s*` + idMember + `|` + idMember + `\s*\}$`)
	if found := ends.FindSubmatch(line); found != nil {
		id = slices.Concat(found[1], found[2])
	}
	// One write, as each of the SDK's is, so that they cannot mix.
	fmt.Printf(`{"jsonrpc":"2.0","id":%s,"error":{"code":%d,"message":%q}}`+"\n", id, code, message)
}
