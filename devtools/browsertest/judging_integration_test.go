//go:build integration

package browsertest_test

import (
	"fmt"
	"strings"
	"testing"

	"mcp-server-webdriver/devtools/browsertest"
)

// verdict keeps the complaints of a test, in place of failing it.
type verdict struct {
	testing.TB
	complaints string
}

func (v *verdict) Errorf(format string, args ...any) { v.complaints += fmt.Sprintf(format, args...) }

func complaintsAbout(t *testing.T, html string, allowed ...string) string {
	var v verdict
	t.Run("page", func(t *testing.T) {
		v.TB = t
		browsertest.Open(&v, serve(t, html)).AllowErrors(allowed...)
	})
	return v.complaints
}

func TestAnyNumberOfAllowedErrorsPass(t *testing.T) {
	if got := complaintsAbout(t, `<h1>Shop</h1><script>for (let i = 0; i < 40; i++) console.error("known " + i)</script>`, "known"); got != "" {
		t.Error(got)
	}
}

func TestAnErrorBehindAllowedOnesFails(t *testing.T) {
	const ads = `<h1>Shop</h1><img src=/ads/1.png><img src=/ads/2.png><img src=/ads/3.png><img src=/ads/4.png><img src=/logo.png>`
	if got := complaintsAbout(t, ads, "/ads/"); !strings.Contains(got, "/logo.png 404") || strings.Contains(got, "/ads/") {
		t.Errorf("the complaints are %q", got)
	}
}
