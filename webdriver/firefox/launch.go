package firefox

import (
	"context"
	"errors"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
)

var (
	bidiListening        = regexp.MustCompile(`^WebDriver BiDi listening on ws://(\S+)`)
	marionetteListening  = regexp.MustCompile(`\tMarionette\tINFO\tListening on port (\d+)`)
	geckodriverListening = regexp.MustCompile(`\tgeckodriver\tINFO\tListening on (\S+)`)
)

// Launch starts Firefox, which ends with the session or with this process.
// ctx bounds the start only.
func Launch(ctx context.Context, o Options) (*Session, error) {
	return open(func(s *Session) (err error) {
		if s.Info.Binary, err = Find(o.Binary); err != nil {
			return err
		}
		if s.Info.Geckodriver, s.Info.GeckodriverSource, err = FindGeckodriver(o.Geckodriver); err != nil {
			return err
		}
		if o.Headed {
			if err := checkDisplay(); err != nil {
				return err
			}
		}
		if o.Profile != (Profile{}) {
			return errors.New("only temporary profiles are supported")
		}
		dir, err := os.MkdirTemp("", "mcp-server-webdriver-")
		if err != nil {
			return err
		}
		s.Info.ProfileDir = dir
		s.onClose(func() error { return os.RemoveAll(dir) })
		if err := os.WriteFile(filepath.Join(dir, "user.js"), []byte(`user_pref("marionette.port", 0);
user_pref("browser.startup.page", 0);
user_pref("browser.newtabpage.enabled", false);
user_pref("browser.newtab.preload", false);
user_pref("devtools.jsonview.enabled", false);
`), 0o600); err != nil {
			return err
		}
		return s.run(ctx, o)
	})
}

func (s *Session) run(ctx context.Context, o Options) error {
	g, err := newGroup()
	if err != nil {
		return err
	}
	args := []string{"--no-remote", "--profile", s.Info.ProfileDir, "--remote-debugging-port", "0", "about:blank"}
	if !o.Headed {
		args = append(args, "--headless")
	}
	if s.Info.Geckodriver != "" {
		args = append(args, "--marionette")
	}
	browser, err := startProcess(g, exec.Command(s.Info.Binary, args...), bidiListening, marionetteListening)
	if err != nil {
		g.kill()
		return err
	}
	s.onClose(func() error { g.kill(); return browser.gone() })
	address, err := browser.await(ctx, bidiListening)
	if err != nil {
		return browser.explain(err)
	}
	s.addControlPort(address)
	if s.Info.Geckodriver != "" {
		return browser.explain(s.throughGeckodriver(ctx, g, browser, o.Capabilities))
	}
	if err := s.dial(ctx, "ws://"+address+"/session"); err != nil {
		return browser.explain(err)
	}
	return browser.explain(s.newBiDiSession(ctx, o.Capabilities))
}

// throughGeckodriver has geckodriver join the Firefox that we started. Left to
// start Firefox, it would poll for it, write its own prefs and hide why a start failed.
func (s *Session) throughGeckodriver(ctx context.Context, g *group, browser *process, capabilities map[string]any) error {
	marionette, err := browser.await(ctx, marionetteListening)
	if err != nil {
		return err
	}
	s.addControlPort(":" + marionette)
	cmd := exec.Command(s.Info.Geckodriver, "--port", "0", "--connect-existing", "--marionette-port", marionette)
	driver, err := startProcess(g, cmd, geckodriverListening)
	if err != nil {
		return err
	}
	address, err := driver.await(ctx, geckodriverListening)
	if err != nil {
		return driver.explain(err)
	}
	s.addControlPort(address)
	socket, err := s.newClassicSession(ctx, &url.URL{Scheme: "http", Host: address, Path: "/"}, capabilities)
	if err != nil {
		return driver.explain(err)
	}
	return s.dial(ctx, socket)
}

func (s *Session) addControlPort(address string) {
	if port, err := strconv.Atoi((&url.URL{Host: address}).Port()); err == nil {
		s.Info.ControlPorts = append(s.Info.ControlPorts, port)
	}
}
