package proxy

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"net"
	"strconv"

	"mcp-server-webdriver/internal/policy"
)

// The part of RFC 1928 that Firefox uses: CONNECT, with no authentication.
const (
	socksVersion = 5

	methodNone         = 0
	methodUnacceptable = 0xff

	commandConnect = 1

	addressIPv4   = 1
	addressDomain = 3
	addressIPv6   = 4

	replySucceeded       = 0
	replyNotAllowed      = 2
	replyHostUnreachable = 4
	replyRefused         = 5
	replyTimedOut        = 6
	replyUnsupported     = 7
)

var errUnsupported = errors.New("not a SOCKS5 CONNECT request")

// readSOCKSRequest greets a client and returns the "host:port" that it asks for.
func readSOCKSRequest(client io.ReadWriter) (string, error) {
	var err error
	read := func(n byte) []byte {
		field := make([]byte, n)
		if err == nil {
			_, err = io.ReadFull(client, field)
		}
		return field
	}
	if read(1)[0] != socksVersion {
		return "", errUnsupported
	}
	if methods := read(read(1)[0]); !bytes.Contains(methods, []byte{methodNone}) {
		_, _ = client.Write([]byte{socksVersion, methodUnacceptable})
		return "", errUnsupported
	}
	if _, err := client.Write([]byte{socksVersion, methodNone}); err != nil {
		return "", err
	}

	header := read(4)
	var host string
	switch header[3] {
	case addressIPv4:
		host = net.IP(read(net.IPv4len)).String()
	case addressIPv6:
		host = net.IP(read(net.IPv6len)).String()
	case addressDomain:
		host = string(read(read(1)[0]))
	}
	port := binary.BigEndian.Uint16(read(2))
	if err != nil {
		return "", err
	}
	if header[1] != commandConnect || host == "" {
		_ = writeSOCKSReply(client, replyUnsupported)
		return "", errUnsupported
	}
	return net.JoinHostPort(host, strconv.Itoa(int(port))), nil
}

func writeSOCKSReply(client io.Writer, reply byte) error {
	_, err := client.Write([]byte{socksVersion, reply, 0, addressIPv4, 0, 0, 0, 0, 0, 0})
	return err
}

func replyFor(err error) byte {
	if _, refused := errors.AsType[*policy.Refusal](err); refused {
		return replyNotAllowed
	}
	if _, unknown := errors.AsType[*net.DNSError](err); unknown {
		return replyHostUnreachable
	}
	if failure, ok := errors.AsType[net.Error](err); ok && failure.Timeout() {
		return replyTimedOut
	}
	return replyRefused
}
