package firefox

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"mcp-server-webdriver/webdriver/bidi"
)

const (
	// quitTimeout bounds the wait for Firefox to save its state and quit.
	quitTimeout = 10 * time.Second
	// pollInterval paces the few waits for which Firefox gives no sign.
	pollInterval = 20 * time.Millisecond
)

var (
	bidiListening        = regexp.MustCompile(`^WebDriver BiDi listening on ws://(\S+)`)
	marionetteListening  = regexp.MustCompile(`\tMarionette\tINFO\tListening on port (\d+)`)
	geckodriverListening = regexp.MustCompile(`\tgeckodriver\tINFO\tListening on (\S+)`)
)

// Launch starts Firefox, which ends with the session or with this process. Its
// one tab shows about:blank. ctx bounds the start only.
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
		profile, err := o.Profile.resolve(s.Info.Binary)
		if err != nil {
			return err
		}
		st, err := openStore(s.Info.Binary)
		if err != nil {
			return err
		}
		run, err := s.ownRun(st)
		if err != nil {
			return err
		}
		var sweeping sync.WaitGroup
		sweeping.Go(st.sweep)
		s.onClose(func() error { sweeping.Wait(); return nil })
		if profile == "" {
			return s.launchTemporary(ctx, st, run, o)
		}
		switch s.Info.ProfileCopied, err = s.claimProfile(ctx, st, profile, o); {
		case err != nil:
			return err
		case s.Info.ProfileCopied == "":
			return s.launchInPlace(ctx, run, profile, o)
		case o.Profile.Mode == ModeInPlace:
			return fmt.Errorf("cannot use %s in place: %s; change that, or use the profile mode %q", profile, s.Info.ProfileCopied, ModeCopy)
		}
		return s.launchCopy(ctx, run, profile, o)
	})
}

func (s *Session) ownRun(st store) (runDir, error) {
	run, err := st.newRun()
	if err == nil {
		s.onClose(run.remove)
	}
	return run, err
}

func (s *Session) launchTemporary(ctx context.Context, st store, run runDir, o Options) error {
	t := template{st, s.Info.Binary}
	if err := t.copyTo(ctx, run.profile()); err != nil {
		return err
	}
	finishTemplate := func() {}
	s.onClose(func() error { finishTemplate(); return nil }) // after this session's Firefox has stopped
	if _, err := s.startTemporary(ctx, run, o); err != nil {
		return err
	}
	if err := s.leaveStartPage(ctx); err != nil {
		return err
	}
	if !t.fits(run.profile()) {
		finishTemplate = t.renewInBackground()
	}
	return nil
}

// startPage is not plain about:blank, for which Firefox gives the focus to the address
// bar. The tab's pages would then never get focus, blur or change events.
const startPage = "about:blank#start"

// leaveStartPage leaves no entry in the tab's history.
func (s *Session) leaveStartPage(ctx context.Context) error {
	tabs, err := topContexts(ctx, s.Conn)
	for _, tab := range tabs {
		if tab.URL == startPage {
			params := bidi.Params{"expression": "history.replaceState(null, '', 'about:blank')", "target": bidi.Params{"context": tab.Context}, "awaitPromise": false}
			err = s.Conn.Call(ctx, "script.evaluate", params, nil)
		}
	}
	return err
}

func (s *Session) startTemporary(ctx context.Context, run runDir, o Options) (*process, error) {
	o.Prefs = merged(drivenPrefs, disposablePrefs, temporaryPrefs, o.Prefs)
	if !o.Headed {
		if err := hideToolbars(run.profile()); err != nil {
			return nil, err
		}
		o.Prefs["toolkit.legacyUserProfileCustomizations.stylesheets"] = true
	}
	// The template may be a newer build's, if Firefox was replaced by an older one.
	return s.start(ctx, plan{Options: o, run: run, profile: run.profile(), args: []string{"--allow-downgrade", startPage}})
}

// hideToolbars spares each page load the styling and painting of tabs and an address bar that nobody sees.
// Kiosk mode would do that too, but tells pages that they are in full screen.
func hideToolbars(profile string) error {
	dir := filepath.Join(profile, "chrome")
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "userChrome.css"), []byte("#navigator-toolbox { display: none !important }"), 0o600)
}

func (s *Session) launchCopy(ctx context.Context, run runDir, profile string, o Options) error {
	if err := copyProfile(ctx, profile, run.profile(), notCopied); err != nil {
		return fmt.Errorf("copy the profile %s: %w", profile, err)
	}
	o.Prefs = merged(withoutRecommended, drivenPrefs, disposablePrefs, o.Prefs)
	_, err := s.start(ctx, plan{Options: o, run: run, profile: run.profile(), args: []string{startPage}})
	if err != nil {
		return err
	}
	return s.leaveStartPage(ctx)
}

func (s *Session) launchInPlace(ctx context.Context, run runDir, profile string, o Options) error {
	if err := run.keep(profile); err != nil {
		return err
	}
	// Marionette would write its port to the profile's prefs.
	s.Info.Geckodriver, s.Info.GeckodriverSource = "", ""
	o.Prefs = merged(withoutRecommended, drivenPrefs, inPlacePrefs)
	browser, err := s.start(ctx, plan{
		Options: o, run: run, profile: profile, args: twoWindows,
		afterExit: func() error { return run.putBack(profile) },
	})
	if err != nil {
		return err
	}
	s.onClose(func() error { return s.quit(context.Background(), browser) })
	return keepOrdinaryWindow(ctx, s.Conn)
}

// plan is one start of Firefox. Its Prefs are all that Firefox gets.
type plan struct {
	Options
	run       runDir
	profile   string
	args      []string
	afterExit func() error
}

func (p plan) command(binary string, marionette bool) (*exec.Cmd, error) {
	args := slices.Concat(platformArgs, []string{"--no-remote", "--profile", p.profile, "--remote-debugging-port", "0"})
	if !p.Headed {
		args = append(args, "--headless")
		p.Prefs = merged(headlessPrefs, p.Prefs)
	}
	if marionette {
		args = append(args, "--marionette")
		p.Prefs = merged(p.Prefs, marionettePrefs)
	}
	cmd, err := firefoxCommand(binary, append(args, p.args...), p.Prefs)
	if err != nil {
		return nil, err
	}
	cmd.Env = append(cmd.Env, "MOZ_CRASHREPORTER_DISABLE=1", "MOZ_DISABLE_AUTO_SAFE_MODE=1", "MOZ_DISABLE_SAFE_MODE_KEY=1")
	if p.Prefs[settingsServerPref] != nil {
		cmd.Env = append(cmd.Env, "MOZ_REMOTE_SETTINGS_DEVTOOLS=1")
	}
	return cmd, nil
}

// overridingVariables would overrule our command line.
var overridingVariables = []string{"XRE_PROFILE_PATH", "XRE_PROFILE_LOCAL_PATH", "MOZ_HEADLESS", "MOZ_MARIONETTE", "MOZ_REMOTE_ALLOW_SYSTEM_ACCESS"}

func firefoxCommand(binary string, args []string, prefs map[string]any) (*exec.Cmd, error) {
	variable, err := prefsVariable(prefs)
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(binary, args...)
	cmd.Env = slices.DeleteFunc(append(os.Environ(), variable), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(overridingVariables, name)
	})
	return cmd, nil
}

// start runs Firefox and creates the session. Close kills that Firefox.
func (s *Session) start(ctx context.Context, p plan) (*process, error) {
	s.Info.ProfileDir = p.profile
	cmd, err := p.command(s.Info.Binary, s.Info.Geckodriver != "")
	if err != nil {
		return nil, err
	}
	g, err := newGroup(p.run, p.profile)
	if err != nil {
		return nil, err
	}
	browser, err := g.run(cmd, bidiListening, marionetteListening)
	if err != nil {
		return nil, errors.Join(err, g.stop())
	}
	stop := sync.OnceValue(func() error {
		if err := g.stop(); err != nil || p.afterExit == nil {
			return err
		}
		return p.afterExit()
	})
	s.onClose(stop)
	if err := s.connect(ctx, g, browser, p.Capabilities); err != nil {
		return nil, browser.explain(err)
	}
	go func() {
		<-browser.exited // the user may close its window, and start their own Firefox
		_ = stop()       // Close reports the error
	}()
	return browser, nil
}

func (s *Session) connect(ctx context.Context, g *group, browser *process, capabilities map[string]any) error {
	address, err := browser.await(ctx, bidiListening)
	if err != nil {
		return err
	}
	s.addControlPort(address)
	if s.Info.Geckodriver != "" {
		return s.connectGeckodriver(ctx, g, browser, capabilities)
	}
	if err := s.dial(ctx, "ws://"+address+"/session"); err != nil {
		return err
	}
	return s.newBiDiSession(ctx, capabilities)
}

// connectGeckodriver has geckodriver join the Firefox that we started. Left to
// start Firefox, it would poll for it, write its own prefs and hide why a start failed.
func (s *Session) connectGeckodriver(ctx context.Context, g *group, browser *process, capabilities map[string]any) error {
	marionette, err := browser.await(ctx, marionetteListening)
	if err != nil {
		return err
	}
	s.addControlPort(":" + marionette)
	cmd := exec.Command(s.Info.Geckodriver, "--port", "0", "--connect-existing", "--marionette-port", marionette)
	driver, err := g.run(cmd, geckodriverListening)
	if err != nil {
		return err
	}
	address, err := driver.await(ctx, geckodriverListening)
	if err != nil {
		return driver.explain(err)
	}
	s.addControlPort(address)
	// geckodriver would wait a minute for a Firefox that has died.
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go func() {
		<-browser.exited
		cancel(browser.earlyEnd())
	}()
	_, socket, err := s.newClassicSession(ctx, &url.URL{Scheme: "http", Host: address, Path: "/"}, capabilities)
	if err != nil {
		return driver.explain(err)
	}
	if err := s.dial(ctx, socket); err != nil {
		return err
	}
	go func() {
		<-driver.exited
		s.Conn.Close()
	}()
	return nil
}

// quit has a directly started Firefox save its state and end, if it can still be asked.
func (s *Session) quit(ctx context.Context, browser *process) error {
	if s.Conn.Err() != nil {
		closedWithin(browser.exited, exitTimeout) // it may be quitting already
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, quitTimeout)
	defer cancel()
	_ = s.Conn.Call(ctx, "browser.close", nil, nil) // the socket may close before the answer
	select {
	case <-browser.exited:
		return nil
	case <-ctx.Done():
		return fmt.Errorf("the browser did not quit within %s and was killed; its last changes to the profile may be lost", quitTimeout)
	}
}
