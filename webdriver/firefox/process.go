package firefox

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"
)

const (
	keptLines     = 12
	keptLineBytes = 400
	// exitTimeout bounds the wait for a killed process.
	exitTimeout = 5 * time.Second
	// lastWordsTimeout bounds the wait for a dead process's output, which its children may hold open.
	lastWordsTimeout = 500 * time.Millisecond
)

// process is a child that announces addresses in its output.
type process struct {
	name      string
	exited    chan struct{}
	drained   chan struct{}
	announced map[*regexp.Regexp]chan string
	state     *os.ProcessState // set before exited is closed

	mu   sync.Mutex
	tail []string
}

// run starts cmd in the group, and watches its output for the announcements.
func (g *group) run(cmd *exec.Cmd, announcements ...*regexp.Regexp) (*process, error) {
	p := &process{
		name:      filepath.Base(cmd.Path),
		exited:    make(chan struct{}),
		drained:   make(chan struct{}),
		announced: map[*regexp.Regexp]chan string{},
	}
	for _, pattern := range announcements {
		p.announced[pattern] = make(chan string, 1)
	}
	output, input, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer input.Close()
	cmd.Stdout, cmd.Stderr = input, input
	if err := g.start(cmd); err != nil {
		output.Close()
		return nil, fmt.Errorf("start %s: %w", p.name, err)
	}
	g.members = append(g.members, p)
	go p.read(output)
	go func() {
		_ = cmd.Wait()
		p.state = cmd.ProcessState
		close(p.exited)
	}()
	return p, nil
}

func (p *process) read(output io.ReadCloser) {
	defer close(p.drained)
	defer output.Close()
	lines := bufio.NewReader(output)
	for {
		line, _, err := lines.ReadLine()
		if err != nil {
			return
		}
		p.note(string(line[:min(len(line), keptLineBytes)]))
	}
}

func (p *process) note(line string) {
	for pattern, found := range p.announced {
		if match := pattern.FindStringSubmatch(line); match != nil && len(found) == 0 {
			found <- match[1]
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.tail = append(p.tail[max(0, len(p.tail)+1-keptLines):], line)
}

// await returns the first submatch of an announcement.
func (p *process) await(ctx context.Context, announcement *regexp.Regexp) (string, error) {
	select {
	case text := <-p.announced[announcement]:
		return text, nil
	case <-p.exited:
		closedWithin(p.drained, lastWordsTimeout)
		return "", p.earlyEnd()
	case <-ctx.Done():
		return "", fmt.Errorf("%s did not become ready: %w", p.name, context.Cause(ctx))
	}
}

func (p *process) earlyEnd() error {
	return fmt.Errorf("%s ended before it was ready (%s)", p.name, p.state)
}

// explain adds the process's last output to an error.
func (p *process) explain(err error) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if err == nil || len(p.tail) == 0 {
		return err
	}
	return fmt.Errorf("%w\nlast output of %s:\n%s", err, p.name, strings.TrimSpace(strings.Join(p.tail, "\n")))
}

// stop kills the members, and waits for them and for their children, which share their output.
func (g *group) stop() error {
	g.kill()
	for _, p := range g.members {
		if !closedWithin(p.exited, exitTimeout) {
			return fmt.Errorf("%s still runs after being killed", p.name)
		}
		closedWithin(p.drained, lastWordsTimeout)
	}
	return nil
}

func closedWithin(done <-chan struct{}, limit time.Duration) bool {
	select {
	case <-done:
		return true
	case <-time.After(limit):
		return false
	}
}
