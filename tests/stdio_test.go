//go:build integration

package tests

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

func TestTheOfficialTypeScriptClient(t *testing.T) {
	t.Parallel()
	needNodeModules(t)
	cmd := command(t)
	node := exec.Command("node", "testdata/client.mjs", binary, serveManual(t)+"/library/json.html")
	node.Env = cmd.Env
	output, err := node.Output()
	var seen struct {
		Tools  []string
		Opened string
		Report struct{ Findings []any }
	}
	if err != nil || json.Unmarshal(output, &seen) != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	if !slices.Contains(seen.Tools, "devtools_report") || !strings.Contains(seen.Opened, "JSON encoder and decoder") || seen.Report.Findings == nil {
		t.Errorf("the client saw %s", output)
	}
}

func TestProgressIsSentWhenAskedFor(t *testing.T) {
	t.Parallel()
	progress := make(chan any, 100)
	client := mcp.NewClient(&mcp.Implementation{Name: "tests"}, &mcp.ClientOptions{
		ProgressNotificationHandler: func(_ context.Context, r *mcp.ProgressNotificationClientRequest) { progress <- r.Params.ProgressToken },
	})
	session, err := client.Connect(t.Context(), &mcp.CommandTransport{Command: command(t), TerminateDuration: time.Minute}, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer session.Close()
	params := &mcp.CallToolParams{Name: "browser_wait", Arguments: args{"selector": "#never", "timeout": 2}}
	params.SetProgressToken("mine")
	if _, err := session.CallTool(t.Context(), params); err != nil || len(progress) == 0 || <-progress != "mine" {
		t.Errorf("no progress came (%v)", err)
	}
}

func TestBadLinesAreAnsweredAndTheServerGoesOn(t *testing.T) {
	t.Parallel()
	cmd := command(t)
	in, _ := cmd.StdinPipe()
	out, _ := cmd.StdoutPipe()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	answers := bufio.NewReader(out)
	huge := `"params":{"id":9,"text":"` + strings.Repeat("x", 17<<20) + `"}`
	for _, c := range []struct{ line, wanted string }{
		{"\nhello", `"id":null,"error":{"code":-32700`},
		{`[1]`, `"id":null,"error":{"code":-32600`},
		{`{"id":"a","method":"ping"}`, `"id":"a","error":{"code":-32600`},
		{`{"jsonrpc":"2.0","id":1,"method":"ping",` + huge + `}`, `"id":1,"error":{"code":-32600,"message":"The message is over the limit of 16 MiB`},
		{`{"method":"ping",` + huge + `,"jsonrpc":"2.0","id":2}`, `"id":2,"error"`},
		{`{"jsonrpc":"2.0","id":3,"method":"ping"} ` + "\r", `"id":3,"result"`},
	} {
		fmt.Fprintln(in, c.line)
		if answer, err := answers.ReadString('\n'); !strings.Contains(answer, c.wanted) {
			t.Errorf("%.50q got %q, %v; wanted %s", c.line, answer, err, c.wanted)
		}
	}
	_ = in.Close()
	if err := cmd.Wait(); err != nil {
		t.Error(err)
	}
}

func TestWhatADriverPrintsStaysOffStdout(t *testing.T) {
	t.Parallel()
	driver := filepath.Join(t.TempDir(), "geckodriver")
	if err := os.WriteFile(driver, fmt.Appendf(nil, "#!/bin/sh\necho chatter; echo chatter >&2\nexec '%s' \"$@\"\n", needGeckodriver(t)), 0o700); err != nil {
		t.Fatal(err)
	}
	s := start(t, "GECKODRIVER_PATH="+driver) // a line that is not JSON would end the client
	s.ok("browser_open", nil)
	s.ok("browser_status", nil).has(`"geckodriver_source":"GECKODRIVER_PATH"`, `"geckodriver_version":"0.`)
	s.signal(syscall.SIGKILL, isGeckodriver)
	eventually(t, "a call works again", func() bool { return strings.Contains(s.call("browser_get_url", nil).text, "started again") })
}
