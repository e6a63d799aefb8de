package policy

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"strings"
	"sync"
	"testing"

	"github.com/adrg/xdg"
	"golang.org/x/net/dns/dnsmessage"
)

// newPolicy gives the policy its own state directory and a DNS that knows no name.
func newPolicy(t testing.TB, config Config) *Policy {
	t.Helper()
	xdg.StateHome = t.TempDir()
	p, err := New(config)
	if err != nil {
		t.Fatal(err)
	}
	useDNS(p, nil)
	return p
}

// fakeDNS answers in memory, so that no query leaves the test.
type fakeDNS struct {
	mu      sync.Mutex
	records map[string]string // name to its one address
	queries int
}

func useDNS(p *Policy, records map[string]string) *fakeDNS {
	dns := &fakeDNS{records: records}
	p.resolver = &net.Resolver{PreferGo: true, Dial: func(context.Context, string, string) (net.Conn, error) {
		client, server := net.Pipe()
		go dns.answer(server)
		return client, nil
	}}
	return dns
}

func (d *fakeDNS) answer(conn net.Conn) {
	defer conn.Close()
	var length uint16
	_ = binary.Read(conn, binary.BigEndian, &length)
	packet, _ := io.ReadAll(io.LimitReader(conn, int64(length)))
	var message dnsmessage.Message
	if message.Unpack(packet) != nil {
		return
	}
	question := message.Questions[0]
	d.mu.Lock()
	d.queries++
	text, known := d.records[strings.TrimSuffix(question.Name.String(), ".")]
	d.mu.Unlock()
	message.Response, message.RecursionAvailable = true, true
	if known && question.Type == dnsmessage.TypeA {
		message.Answers = []dnsmessage.Resource{{
			Header: dnsmessage.ResourceHeader{Name: question.Name, Class: question.Class},
			Body:   &dnsmessage.AResource{A: netip.MustParseAddr(text).As4()},
		}}
	}
	packet, _ = message.Pack()
	_, _ = conn.Write(append(binary.BigEndian.AppendUint16(nil, uint16(len(packet))), packet...))
}

// ruleOf returns the rule of a refusal, "" for no error, or another error's text.
func ruleOf(err error) string {
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		return refusal.Rule
	}
	if err != nil {
		return err.Error()
	}
	return ""
}

func expectRule(t *testing.T, p *Policy, want string, urls ...string) {
	t.Helper()
	for _, url := range urls {
		if got := ruleOf(p.CheckURL(t.Context(), url)); got != want {
			t.Errorf("%q: got rule %q, want %q", url, got, want)
		}
	}
}

func TestDefaultURLRules(t *testing.T) {
	p := newPolicy(t, Config{})
	expectRule(t, p, "", "about:blank", "about:blank#top", "HTTP://LOCALHOST:3000/", "http://127.1", "https://[::1]/", "http://192.168.1.5",
		"https://unknown.test", "http://bücher.test", "http://my_host.test", "http://r3---sn.test", "http://169.254.169.254@127.0.0.1/",
		`http://localhost\@169.254.169.254/`, "http://localhost/%zz")
	expectRule(t, p, ruleScheme, "javascript:alert(1)", " Java\nScript:1", "data:text/html,x", "about:config", "about:blankx",
		"view-source:http://localhost", "blob:http://localhost/1", "chrome://browser/", "jar:file:///a!/", "ftp://a.test", "a.test", "")
	expectRule(t, p, ruleFileURL, "file:///etc/passwd", "FILE:/etc/passwd")
	expectRule(t, p, ruleMalformed, "http://", "http://a.test:99999", "http://1.2.3.4.5", "http://256.256.256.256", "http://a b/",
		"http://[fe80::1%25eth0]/", "http://169.254.169.254../", "http://08.0.0.1")
	expectRule(t, p, ruleMetadata, "http://169.254.169.254/", "http://2852039166", "http://0xA9FEA9FE", "http://0251.0376.0251.0376",
		"http://169.254.43518", "http://169.0xfe.169.254.", "http://[::ffff:169.254.169.254]", "http://[::ffff:a9fe:a9fe]:80",
		"http://[64:ff9b::a9fe:a9fe]", "http://[2002:a9fe:a9fe::]", "http://１６９。２５４。１６９。２５４", "http://%31%36%39.254.169.254",
		`http:\\169.254.169.254\x`, "http:169.254.169.254", "http:////169.254.169.254", "http://a.test:x@y@169.254.169.254",
		`http://169.254.169.254\@a.test`, "\x01 ht\ttp://169.254.\n169.254 ", "http://169.254.169.2\u00ad54", "http://[fe80::1]",
		"http://[fd00:ec2::254]", "http://100.100.100.200", "http://Metadata.Google.Internal.")
}

func TestAllowHosts(t *testing.T) {
	p := newPolicy(t, Config{AllowHosts: []string{"A.test, *.b.test", "localhost:3000", "bücher.test", "::1", "169.254.7.7"}})
	expectRule(t, p, "", "https://a.test", "http://a.test.:8080", "https://x.y.b.test", "http://localhost:3000",
		"http://xn--bcher-kva.test", "http://[0::1]:9", "http://169.254.7.7", "about:blank")
	dns := useDNS(p, nil)
	expectRule(t, p, ruleHost, "https://www.a.test", "https://b.test", "https://evilb.test", "https://a.test.evil.test",
		"https://a.test@evil.test", `https://evil.test\.b.test`, "https://evil.test#.b.test", "http://localhost", "http://127.0.0.1:3000")
	if dns.queries != 0 {
		t.Error("a refused name was sent to DNS")
	}
	if want := "only A.test, *.b.test, localhost:3000"; !p.Scoped() || !strings.HasPrefix(p.Scope(), want) {
		t.Errorf("Scoped() = %v, Scope() = %s", p.Scoped(), p.Scope())
	}
	expectRule(t, newPolicy(t, Config{AllowHosts: []string{"*"}}), ruleMetadata, "http://169.254.7.7")
	if newPolicy(t, Config{AllowHosts: []string{""}}).Scoped() {
		t.Error("an empty setting must count as unset")
	}
	for _, bad := range []string{"https://a.test", "a.test/x", "a.*.test", "*a.test", ".a.test", "a.test:x", "*.1.2.3.4", "10.0.0.0/8", ","} {
		if _, err := New(Config{AllowHosts: []string{bad}}); err == nil || !strings.Contains(err.Error(), "--allow-hosts") {
			t.Errorf("%q: got %v", bad, err)
		}
	}
}

func TestBlockPrivate(t *testing.T) {
	p := newPolicy(t, Config{BlockPrivate: true})
	expectRule(t, p, "", "http://203.0.113.7", "http://[2001:db8::1]", "http://172.32.0.1")
	expectRule(t, p, rulePrivate, "http://localhost", "http://app.localhost.", "http://0", "http://127.9", "http://[::]", "http://[::1]",
		"http://10.0.0.1", "http://172.16.0.1", "http://192.168.0.1", "http://100.64.0.1", "http://[fd12::1]", "http://[::ffff:10.0.0.1]", "http://224.0.0.1")

	p = newPolicy(t, Config{BlockPrivate: true, AllowHosts: []string{"localhost:3000", "*.localhost:4000", "inside.test", "*"}})
	useDNS(p, map[string]string{"inside.test": "127.0.0.1"})
	expectRule(t, p, "", "http://localhost:3000", "http://app.localhost:4000")
	expectRule(t, p, rulePrivate, "http://localhost:3001", "http://inside.test")
}

func TestNamesAreJudgedByTheirAddresses(t *testing.T) {
	p := newPolicy(t, Config{})
	dns := useDNS(p, map[string]string{"cloud.test": "169.254.169.254"})
	expectRule(t, p, ruleMetadata, "http://cloud.test")
	asked := dns.queries
	expectRule(t, p, ruleMetadata, "http://cloud.test/again")
	if dns.queries != asked {
		t.Error("the answer was not cached")
	}
	for addrs, want := range map[string]string{"192.168.1.5 fe80::1": "", "fe80::1": ruleMetadata, "192.168.1.5 169.254.0.1": ruleMetadata} {
		var answers []netip.Addr
		for text := range strings.FieldsSeq(addrs) {
			answers = append(answers, netip.MustParseAddr(text))
		}
		p.names.put("laptop.test", usable(answers))
		expectRule(t, p, want, "http://laptop.test")
	}
}

func TestControlPorts(t *testing.T) {
	p := newPolicy(t, Config{AllowHosts: []string{"localhost:4444", "*"}})
	useDNS(p, map[string]string{"alias.test": "127.0.0.1"})
	first, second := p.ProtectPorts(4444, 9222), p.ProtectPorts(4444)
	expectRule(t, p, ruleControlPort, "http://localhost:4444", "http://0:9222", "http://[::1]:04444", "http://127.8.8.8:4444", "http://alias.test:4444")
	expectRule(t, p, "", "http://localhost:4445", "http://203.0.113.7:4444")
	first()
	first()
	expectRule(t, p, "", "http://localhost:9222")
	expectRule(t, p, ruleControlPort, "http://localhost:4444")
	second()
	expectRule(t, p, "", "http://localhost:4444")
}

func TestDialChecksTheAddressItConnectsTo(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	port := listener.Addr().(*net.TCPAddr).Port
	dial := func(p *Policy, host string) string {
		conn, err := p.DialContext(t.Context(), "tcp", fmt.Sprintf("%s:%d", host, port))
		if err == nil {
			conn.Close()
		}
		return ruleOf(err)
	}
	records := map[string]string{"rebound.test": "127.0.0.1"}

	open := newPolicy(t, Config{})
	useDNS(open, records)
	for _, host := range []string{"127.0.0.1", "app.localhost", "rebound.test"} {
		if got := dial(open, host); got != "" {
			t.Errorf("%s: %s", host, got)
		}
	}
	open.ProtectPorts(port)
	if got := dial(open, "rebound.test"); got != ruleControlPort {
		t.Errorf("a control port gave %q", got)
	}

	strict := newPolicy(t, Config{BlockPrivate: true})
	expectRule(t, strict, "", "http://rebound.test")
	useDNS(strict, records)
	if got := dial(strict, "rebound.test"); got != rulePrivate {
		t.Errorf("a name that changed its address gave %q", got)
	}
}

func TestDelegate(t *testing.T) {
	records := map[string]string{"public.test": "203.0.113.7"}
	for _, c := range []struct {
		config        Config
		address, want string
	}{
		{Config{}, "Unknown.test:443", "unknown.test:443"},
		{Config{BlockPrivate: true}, "public.test:443", "203.0.113.7:443"},
		{Config{BlockPrivate: true}, "unknown.test:443", ""},
		{Config{AllowHosts: []string{"a.test"}}, "public.test:443", ""},
	} {
		p := newPolicy(t, c.config)
		useDNS(p, records)
		if got, err := p.Delegate(t.Context(), c.address); got != c.want || (err == nil) != (c.want != "") {
			t.Errorf("%+v: got %q, %v", c, got, err)
		}
	}
}

func BenchmarkCheckURL(b *testing.B) {
	p := newPolicy(b, Config{})
	for b.Loop() {
		if err := p.CheckURL(b.Context(), "http://localhost:3000/cart?item=1"); err != nil {
			b.Fatal(err)
		}
	}
}

func TestAPagesRequestsAreJudgedByTheirHost(t *testing.T) {
	p := newPolicy(t, Config{})
	defer p.ProtectPorts(443)()
	for url, want := range map[string]string{
		"http://169.254.169.254/": ruleMetadata, "ws://[fe80::1]/": ruleMetadata, "https://metadata.google.internal/": ruleMetadata,
		"wss://localhost/": ruleControlPort, "ws://localhost/": "", "http://10.0.0.1/": "", "data:,a": "", "blob:http://localhost/1": "",
	} {
		if err := p.CheckRequest(t.Context(), url); ruleOf(err) != want {
			t.Errorf("%s: got %v, want %q", url, err, want)
		}
	}
}
