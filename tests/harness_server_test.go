//go:build integration

package tests

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// writable lifts the read-only gate, as an option of start.
const writable = "WEBDRIVER_READONLY=false"

// server is the built binary with an MCP client connected to it.
type server struct {
	t       testing.TB
	session *mcp.ClientSession
	cmd     *exec.Cmd
	// dir is its working directory, and holds its home, temporary and output directories.
	dir    string
	output string
	stderr *bytes.Buffer
}

// command prepares the binary in a directory of its own. An option is an
// environment variable (NAME=value, in capitals) or a command-line argument.
func command(t testing.TB, options ...string) *exec.Cmd {
	t.Helper()
	dir, err := os.MkdirTemp(scratch, "server-")
	if err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command(binary)
	cmd.Dir = dir
	cmd.Env = []string{
		markVariable + "=" + dir + "/", "WEBDRIVER_OUTPUT_DIR=" + filepath.Join(dir, "output"),
		"XDG_CACHE_HOME=" + filepath.Join(scratch, "cache"), // one profile template serves all
	}
	for name, folder := range map[string]string{"HOME": "home", "TMPDIR": "tmp"} {
		if err := os.Mkdir(filepath.Join(dir, folder), 0o700); err != nil {
			t.Fatal(err)
		}
		cmd.Env = append(cmd.Env, name+"="+filepath.Join(dir, folder))
	}
	for _, name := range []string{"PATH", "FIREFOX_BINARY", "GECKODRIVER_PATH"} {
		cmd.Env = append(cmd.Env, name+"="+os.Getenv(name))
	}
	for _, option := range options {
		if name, _, ok := strings.Cut(option, "="); ok && name == strings.ToUpper(name) && name[0] != '-' {
			cmd.Env = append(cmd.Env, option)
		} else {
			cmd.Args = append(cmd.Args, option)
		}
	}
	return cmd
}

func connect(t testing.TB, cmd *exec.Cmd) *server {
	t.Helper()
	s := &server{t: t, cmd: cmd, dir: cmd.Dir, output: filepath.Join(cmd.Dir, "output"), stderr: new(bytes.Buffer)}
	cmd.Stderr = s.stderr
	transport := &mcp.CommandTransport{Command: cmd, TerminateDuration: 60 * time.Second}
	var err error
	if s.session, err = mcp.NewClient(&mcp.Implementation{Name: "tests"}, nil).Connect(context.Background(), transport, nil); err != nil {
		t.Fatalf("connect: %v\n%s", err, s.stderr)
	}
	return s
}

// start runs a server for this test alone. Prefer browse, unless the test needs other settings or harms the browser.
func start(t testing.TB, options ...string) *server {
	t.Helper()
	s := connect(t, command(t, options...))
	t.Cleanup(func() {
		if err := s.close(); err != nil {
			t.Error(err)
		}
	})
	return s
}

// close ends the server's input, and fails if it had anything to complain of, such as a data race.
func (s *server) close() error {
	_ = s.session.Close()
	if s.stderr.Len() > 0 {
		return fmt.Errorf("the server wrote to stderr:\n%s", s.stderr)
	}
	return nil
}

func (s *server) processes() []process { return processesMarked(s.dir + "/") }

var pool = struct {
	sync.Mutex
	idle     map[string][]*server // by toolset
	sessions atomic.Int64
}{idle: map[string][]*server{}}

// browse lends the test a running server, writable and with the default tools, in a
// session of its own, and opens url there.
func browse(t testing.TB, url string) *server {
	t.Helper()
	return lend(t, "", url)
}

// browseFull is browse for a test that needs a tool of the full set.
func browseFull(t testing.TB, url string) *server {
	t.Helper()
	return lend(t, "full", url)
}

func lend(t testing.TB, toolset, url string) *server {
	t.Helper()
	pool.Lock()
	var lent *server
	if idle := pool.idle[toolset]; len(idle) > 0 {
		lent, pool.idle[toolset] = idle[len(idle)-1], idle[:len(idle)-1]
	}
	pool.Unlock()
	if lent == nil {
		lent = connect(t, command(t, writable, "WEBDRIVER_TOOLSET="+toolset))
	}
	s := lent.in(t)
	session := fmt.Sprint("test", pool.sessions.Add(1))
	t.Cleanup(func() {
		s.call("browser_close", args{"session": session})
		pool.Lock()
		defer pool.Unlock()
		pool.idle[toolset] = append(pool.idle[toolset], lent)
	})
	s.ok("browser_open", args{"url": url, "session": session})
	return s
}

// in returns the same server, reporting to another test.
func (s *server) in(t testing.TB) *server {
	same := *s
	same.t = t
	return &same
}

func closePool() (err error) {
	for _, idle := range pool.idle {
		for _, s := range idle {
			err = errors.Join(err, s.close())
		}
	}
	return err
}

// scratchFile writes a file that the server may upload, and returns its path.
func (s *server) scratchFile(name, content string) string {
	s.t.Helper()
	return writeFile(s.t, filepath.Join(s.dir, "tmp", name), content)
}

func (s *server) outputFile(name string) string {
	s.t.Helper()
	return readFile(s.t, filepath.Join(s.output, name))
}

func writeFile(t testing.TB, path, content string) string {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		t.Fatal(err)
	}
	return path
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(content)
}

// runCommand runs the binary to a successful end, and returns what it printed.
func runCommand(t testing.TB, options ...string) string {
	t.Helper()
	output, err := command(t, options...).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	return string(output)
}

func (s *server) tools() map[string]*mcp.Tool {
	s.t.Helper()
	listed, err := s.session.ListTools(s.t.Context(), nil)
	if err != nil {
		s.t.Fatal(err)
	}
	byName := map[string]*mcp.Tool{}
	for _, tool := range listed.Tools {
		byName[tool.Name] = tool
	}
	return byName
}
