package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"
)

func variable(name string) string { return strings.TrimSpace(os.Getenv(name)) }

func variableOf(flag string) string {
	special := map[string]string{"profile-name": "FIREFOX_PROFILE", "profile": "FIREFOX_PROFILE_DIR"}
	return cmp.Or(special[flag], "WEBDRIVER_"+strings.ToUpper(strings.ReplaceAll(flag, "-", "_")))
}

// applyEnvironment gives each flag that was not passed the value of its variable.
func applyEnvironment(flags *pflag.FlagSet) (err error) {
	flags.VisitAll(func(flag *pflag.Flag) {
		text := variable(variableOf(flag.Name))
		if flag.Changed || text == "" || flag.Name == "help" || flag.Name == "version" {
			return
		}
		values := []string{text}
		switch {
		case flag.Name == "allow-dir":
			values = filepath.SplitList(text)
		case flag.Name == "pref":
			values = strings.Split(text, ";")
		case flag.Value.Type() == "bool":
			word := strings.ToLower(text)
			values[0] = cmp.Or(map[string]string{"yes": "true", "on": "true", "no": "false", "off": "false"}[word], word)
		}
		for _, value := range values {
			if refused := flags.Set(flag.Name, value); refused != nil {
				err = errors.Join(err, fmt.Errorf("%s: %w", variableOf(flag.Name), refused))
			}
		}
	})
	return err
}
