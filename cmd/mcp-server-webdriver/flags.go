package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"mcp-server-webdriver/internal/host"
	"mcp-server-webdriver/internal/limit"
	"mcp-server-webdriver/internal/toolkit"
	"mcp-server-webdriver/webdriver"
	"mcp-server-webdriver/webdriver/firefox"
)

const (
	defaultCallTimeout = 50 * time.Second // under the 60 s after which clients give up
	maxCallTimeout     = 24 * time.Hour
)

// browserFlags are the flags of every command that starts a browser.
type browserFlags struct {
	host.Settings
	viewport, colorScheme, profileMode string
	prefs                              []string
}

// add returns the flags that it gave cmd.
func (f *browserFlags) add(cmd *cobra.Command) *pflag.FlagSet {
	flags := pflag.NewFlagSet("browser", pflag.ContinueOnError)
	flags.SortFlags = false
	flags.StringVarP(&f.Firefox.Profile.Name, "profile-name", "P", "", "use the Firefox profile of this `name`, with its logins and extensions")
	flags.StringVar(&f.Firefox.Profile.Dir, "profile", "", "use a private copy of the profile in this `dir`")
	flags.StringVar(&f.profileMode, "profile-mode", "auto", "`how` a profile is used: auto, copy or in-place")
	flags.BoolVar(&f.Firefox.Headed, "headed", false, "show the browser's window")
	flags.StringVar(&f.viewport, "viewport", "", "viewport as `WxH` (default 1280x720 when headless)")
	flags.StringVar(&f.colorScheme, "color-scheme", "", "the `scheme` that pages see: light or dark")
	flags.StringArrayVar(&f.prefs, "pref", nil, "set a Firefox pref, as `name=value`; may be repeated")
	flags.BoolVar(&f.Firefox.NoInspector, "no-inspector", false, "do without the inspector, which sees pages from inside Firefox")
	flags.StringVar(&f.Proxy, "proxy", "", "reach the network through this http, https or socks5 `URL`")
	flags.StringSliceVar(&f.Policy.AllowHosts, "allow-hosts", nil, "let the browser reach only these `hosts`, such as a.com,*.b.com,localhost:3000")
	flags.BoolVar(&f.Policy.BlockPrivate, "block-private", false, "refuse loopback and private addresses")
	flags.StringArrayVar(&f.Policy.AllowDirs, "allow-dir", nil, "allow file: URLs and uploads below this `dir`; may be repeated")
	flags.BoolVar(&f.AcceptInsecureCerts, "accept-insecure-certs", false, "open sites whose certificates are not trusted")
	flags.StringVar(&f.HTTPAuthFile, "http-auth-file", "", "answer HTTP authentication from this `file`")
	flags.BoolVar(&f.RevealSecrets, "reveal-secrets", false, "do not mask passwords, cookies and tokens")
	cmd.Flags().AddFlagSet(flags)
	completeWith(cmd, "profile-mode", "auto", "copy", "in-place")
	completeWith(cmd, "color-scheme", "light", "dark")
	return flags
}

func completeWith(cmd *cobra.Command, flag string, choices ...string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp)))
}

func (f *browserFlags) settings() (host.Settings, error) {
	s := f.Settings
	s.Firefox.Binary, s.Firefox.Geckodriver = variable("FIREFOX_BINARY"), variable("GECKODRIVER_PATH")
	profile := &s.Firefox.Profile
	profile.Name, profile.Dir = strings.TrimSpace(profile.Name), strings.TrimSpace(profile.Dir)
	if strings.HasPrefix(profile.Name, "-") || strings.HasPrefix(profile.Dir, "--") {
		return s, errors.New("-P and --profile each need a value")
	}
	mode, ok := map[string]firefox.ProfileMode{"auto": firefox.ModeAuto, "copy": firefox.ModeCopy, "in-place": firefox.ModeInPlace}[strings.ToLower(f.profileMode)]
	if profile.Mode = mode; !ok {
		return s, fmt.Errorf("--profile-mode cannot be %q; the values are auto, copy and in-place", f.profileMode)
	}
	var err error
	if s.Viewport, err = parseViewport(f.viewport); err != nil {
		return s, err
	}
	s.Firefox.Prefs, err = parsePrefs(f.prefs, f.colorScheme)
	return s, err
}

func parseViewport(text string) (size webdriver.Size, err error) {
	if text == "" {
		return size, nil
	}
	width, height, _ := strings.Cut(strings.ToLower(text), "x")
	size.Width, _ = strconv.Atoi(width)
	size.Height, _ = strconv.Atoi(height)
	if min(size.Width, size.Height) < 1 || max(size.Width, size.Height) > limit.ViewportSide {
		err = fmt.Errorf("--viewport cannot be %q; write it as 1280x720, with sides up to %d", text, limit.ViewportSide)
	}
	return size, err
}

func parsePrefs(assignments []string, colorScheme string) (map[string]any, error) {
	prefs := map[string]any{}
	if colorScheme != "" {
		scheme := slices.Index([]string{"dark", "light"}, strings.ToLower(colorScheme))
		if scheme < 0 {
			return nil, fmt.Errorf("--color-scheme cannot be %q; the values are light and dark", colorScheme)
		}
		prefs["layout.css.prefers-color-scheme.content-override"] = scheme
	}
	for _, assignment := range assignments {
		name, text, ok := strings.Cut(assignment, "=")
		if name = strings.TrimSpace(name); !ok || name == "" {
			return nil, fmt.Errorf("--pref cannot be %q; write it as name=value", assignment)
		}
		prefs[name] = text
		if number, err := strconv.ParseInt(text, 10, 32); err == nil {
			prefs[name] = int(number)
		} else if text == "true" || text == "false" {
			prefs[name] = text == "true"
		} else if quoted, err := strconv.Unquote(text); err == nil {
			prefs[name] = quoted // "1" in quotes is a string
		}
	}
	return prefs, nil
}

// gateFlags are the flags that say what a client may do.
type gateFlags struct{ toolkit.Gates }

func (f *gateFlags) add(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar((*string)(&f.Toolset), "toolset", string(toolkit.Standard), "the `set` of tools to offer: core, standard or full")
	flags.StringSliceVar(&f.DisabledTools, "disable-tools", nil, "switch off these `tools`")
	flags.BoolVar(&f.AllowHistory, "allow-history", false, "let browser_history, of the full toolset, read the profile's history")
	flags.StringVar(&f.AuditLog, "audit-log", "", "append a masked JSON line for each call to this `file`")
	completeWith(cmd, "toolset", "core", "standard", "full")
}

func (f *gateFlags) gates() (toolkit.Gates, error) {
	g := f.Gates
	g.Toolset = toolkit.Toolset(strings.ToLower(string(g.Toolset)))
	for i, name := range g.DisabledTools {
		g.DisabledTools[i] = strings.ToLower(strings.TrimSpace(name))
	}
	g.Writable = slices.Contains([]string{"false", "0", "no"}, strings.ToLower(variable("WEBDRIVER_READONLY")))
	var err error
	g.Timeout, err = callTimeout()
	return g, err
}

func callTimeout() (time.Duration, error) {
	text := variable("WEBDRIVER_COMMAND_TIMEOUT")
	if text == "" {
		return defaultCallTimeout, nil
	}
	seconds, err := strconv.ParseFloat(text, 64)
	if err != nil || !(seconds > 0 && seconds <= maxCallTimeout.Seconds()) {
		return 0, fmt.Errorf("WEBDRIVER_COMMAND_TIMEOUT cannot be %q; give the seconds as a number above 0, up to a day", text)
	}
	return time.Duration(seconds * float64(time.Second)), nil
}

// duration is a flag that takes "30m", or a bare number of seconds.
type duration time.Duration

func (d *duration) Set(text string) error {
	parsed, err := time.ParseDuration(text)
	if err != nil {
		parsed, err = time.ParseDuration(text + "s")
	}
	if err != nil || parsed < 0 {
		return errors.New("write it as 30m, 90s or 0")
	}
	*d = duration(parsed)
	return nil
}

func (d *duration) String() string { return time.Duration(*d).String() }
func (d *duration) Type() string   { return "duration" }
