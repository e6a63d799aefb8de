package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"time"

	"github.com/spf13/pflag"

	"mcp-server-webdriver/tools"
	"mcp-server-webdriver/webdriver/firefox"
)

// launchTimeout leaves a person time to answer the profile chooser.
const launchTimeout = 2 * time.Minute

type launchCommand struct{ firefox.UserOptions }

func (c *launchCommand) Flags(flags *pflag.FlagSet) {
	flags.StringVarP(&c.Profile.Name, "profile-name", "P", "", "start the Firefox profile of this `name` (default: the browser's own choice)")
	flags.StringVar(&c.Profile.Dir, "profile", "", "start the profile in this `dir`")
	flags.IntVar(&c.Port, "port", firefox.DefaultPort, "the debugging `port`")
}

func (c *launchCommand) Run(ctx context.Context, args []string, _ io.Reader, stdout io.Writer) error {
	if len(args) > 0 {
		return usageError{errors.New("launch takes only flags; FIREFOX_BINARY chooses the browser")}
	}
	if c.Port < 1 || c.Port > math.MaxUint16 {
		return usageError{fmt.Errorf("--port cannot be %d; give one from 1 to %d", c.Port, math.MaxUint16)}
	}
	c.Profile.Name = cmp.Or(c.Profile.Name, variable(variableOf("profile-name")))
	c.Profile.Dir = cmp.Or(c.Profile.Dir, variable(variableOf("profile")))
	ctx, cancel := context.WithTimeout(ctx, launchTimeout)
	defer cancel()
	address, err := firefox.LaunchForUser(ctx, c.UserOptions)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(stdout, "The browser is running. Agents can join it with:\n  %s --attach %s\nUntil it quits, so can any program on this machine.\n", tools.Name, address)
	return err
}
