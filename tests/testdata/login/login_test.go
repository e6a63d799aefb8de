//go:build integration

package e2e

import (
	"os"
	"testing"

	"mcp-server-webdriver/devtools/browsertest"
)

func TestLogin(t *testing.T) {
	page := browsertest.Open(t, os.Getenv("BASE_URL")+"/login")
	page.Fill("label=User", "alice")
	page.Fill("label=Password", browsertest.Secret(t, "ALICE_PASSWORD"))
	page.Click(`role=button[name="Log in"]`)
	page.ExpectText("h1", "Welcome, alice")
}
