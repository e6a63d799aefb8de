// Package browsertest drives Firefox from Go tests.
//
//	func TestLogin(t *testing.T) {
//		page := browsertest.Open(t, "http://localhost:3000/login")
//		page.Fill("label=Email", "alice@example.com")
//		page.Fill("label=Password", browsertest.Secret(t, "ALICE_PASSWORD"))
//		page.Click(`role=button[name="Log in"]`)
//		page.ExpectText("h1", "Welcome")
//	}
//
// The tests of a package share one Firefox, which starts with the first [Page]
// and ends with the process. Each page has its own cookies and storage, so tests
// may run in parallel.
//
// A method that cannot do its job ends the test. An exception, a console error or
// a failed request fails it too, unless [Page.ExpectError] or [Page.AllowErrors]
// names it. A failed test logs the findings, and with go test -artifacts keeps
// them, a screenshot and a masked HAR for each tab.
//
// With BROWSERTEST_DEBUG=1 the browser is shown, and a failed test waits until
// its tabs are closed. FIREFOX_BINARY and GECKODRIVER_PATH choose the programs.
package browsertest
