package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/pflag"

	"mcp-server-webdriver/internal/httpserve"
)

const tokenVariable = "WEBDRIVER_TOKEN"

type tokenCommand struct{ rotate bool }

func (c *tokenCommand) Flags(flags *pflag.FlagSet) {
	flags.BoolVar(&c.rotate, "rotate", false, "replace the token; running servers refuse the old one from then on")
}

func (c *tokenCommand) Run(_ context.Context, args []string, _ io.Reader, stdout io.Writer) (err error) {
	token := variable(tokenVariable)
	switch {
	case len(args) > 0:
		return usageError{errors.New("token takes only --rotate")}
	case token != "" && c.rotate:
		return errors.New("the token comes from " + tokenVariable + ": change or unset that")
	case token == "":
		if token, err = httpserve.StoredToken(c.rotate); err != nil {
			return err
		}
	}
	_, err = fmt.Fprintln(stdout, token)
	return err
}
