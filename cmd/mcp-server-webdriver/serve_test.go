package main

import (
	"strings"
	"testing"
)

func TestSetupRegistersOnlyArgumentsThatTheServerTakes(t *testing.T) {
	for args, valid := range map[string]bool{
		"": true, "-P work --headed": true, "--attach 9222 --toolset full": true,
		"--bogus": false, "-P": false, "work": false, "--viewport wide": false,
	} {
		if err := checkServerArgs(strings.Fields(args)); (err == nil) != valid {
			t.Errorf("%q gave %v", args, err)
		}
	}
}
