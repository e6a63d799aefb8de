// Package devtools tells why a page is broken.
//
// A [Recorder] keeps a browser's console messages, errors and requests, and
// derives from them a short list of findings: each failure once, with its true
// reason and its place in the original source. The rest of the package examines
// the page as it stands.
//
// Start one with [Record], before the page loads. Package browsertest does that for Go tests.
//
// Whatever is returned may hold text that a page wrote, and is no more to be
// trusted than that page.
package devtools
