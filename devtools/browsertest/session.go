package browsertest

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"mcp-server-webdriver/devtools"
	"mcp-server-webdriver/webdriver"
)

// tidyTimeout bounds each step after a test, whose own context has ended by then.
const tidyTimeout = 30 * time.Second

var sessionCount atomic.Int64

// session is a set of tabs that share cookies and storage, and what went wrong in them.
type session struct {
	t        testing.TB
	name     string
	browser  *webdriver.Browser
	recorder *devtools.Recorder

	read     map[*webdriver.Tab]devtools.Cursor
	findings []devtools.Finding
	allowed  []string
	popups   []*webdriver.Tab // that Popup has returned
}

func newSession(t testing.TB) *session {
	t.Helper()
	firefox := awaitRoom()
	t.Cleanup(firefox.giveRoomBack)
	browser, recorder, err := firefox.running()
	if err != nil {
		t.Fatalf("Firefox could not be started: %v", err)
	}
	s := &session{t: t, name: fmt.Sprint("test", sessionCount.Add(1)), browser: browser, recorder: recorder, read: map[*webdriver.Tab]devtools.Cursor{}}
	t.Cleanup(s.end)
	return s
}

func (s *session) tabs() []*webdriver.Tab {
	return slices.DeleteFunc(s.browser.Tabs(), func(tab *webdriver.Tab) bool { return tab.Session() != s.name })
}

// collect keeps the findings so far, which the recorder forgets when a tab closes.
func (s *session) collect(ctx context.Context) {
	for _, tab := range s.tabs() {
		var found []devtools.Finding
		found, s.read[tab] = s.recorder.FindingsSince(ctx, tab, s.read[tab])
		s.findings = append(s.findings, found...)
	}
}

func (s *session) isUnexpected(f devtools.Finding) bool {
	if f.Kind == devtools.SlowResponse || f.Kind == devtools.BlankPage {
		return false // a busy machine is slow, and a blank page comes with its cause
	}
	return !slices.ContainsFunc(s.allowed, func(part string) bool { return strings.Contains(f.String(), part) })
}

func describe(findings []devtools.Finding) string {
	return secrets.Text(devtools.Report{Findings: findings}.String())
}

func (s *session) end() {
	s.t.Helper()
	tidy(s.judge)
	if s.t.Failed() {
		tidy(s.saveArtifacts)
		s.pauseIfDebugging()
	}
	tidy(func(ctx context.Context) {
		if err := s.browser.CloseSession(ctx, s.name); err != nil && !s.t.Failed() {
			s.t.Errorf("The test's tabs could not be closed: %v", err)
		}
	})
}

func tidy(step func(context.Context)) {
	ctx, cancel := context.WithTimeout(context.Background(), tidyTimeout)
	defer cancel()
	step(ctx)
}

func (s *session) judge(ctx context.Context) {
	s.collect(ctx)
	unexpected := slices.DeleteFunc(slices.Clone(s.findings), func(f devtools.Finding) bool { return !s.isUnexpected(f) })
	if len(unexpected) > 0 {
		s.t.Errorf("The page had errors. ExpectError or AllowErrors can name those that are meant:\n%s", describe(unexpected))
	} else if s.t.Failed() && len(s.findings) > 0 {
		s.t.Logf("Findings:\n%s", describe(s.findings))
	}
}

func (s *session) saveArtifacts(ctx context.Context) {
	if kept := flag.Lookup("test.artifacts"); kept == nil || kept.Value.String() != "true" {
		s.t.Log("Run go test with -artifacts for a screenshot and a HAR.")
		return
	}
	save := func(name string, data []byte, err error) {
		if err == nil {
			err = os.WriteFile(filepath.Join(s.t.ArtifactDir(), name), data, 0o600)
		}
		if err != nil {
			s.t.Logf("%s was not saved: %s", name, secrets.Text(err.Error()))
		}
	}
	save(s.name+"-findings.txt", []byte(describe(s.findings)+"\n"), nil)
	for _, tab := range s.tabs() {
		png, err := tab.Screenshot(ctx, nil)
		save(s.name+"-"+tab.Name()+".png", png, err)
		har, _, err := s.recorder.HAR(ctx, tab)
		save(s.name+"-"+tab.Name()+".har", har, err)
	}
	s.t.Logf("The findings, a screenshot and a HAR are in %s", s.t.ArtifactDir())
}

// pauseIfDebugging waits on the tabs, since go test gives a test no input.
func (s *session) pauseIfDebugging() {
	if !debugging() {
		return
	}
	fmt.Fprintf(os.Stderr, "%s failed, and is paused. Close its tabs to go on.\n", s.t.Name())
	for len(s.tabs()) > 0 && !hasEnded(s.browser) {
		time.Sleep(pollInterval)
	}
}
