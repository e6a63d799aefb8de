// Package tests holds the end-to-end tests: a real MCP client, the built binary,
// real Firefox, and pages on loopback. They run with -tags integration.
//
// A file is named after the feature that it tests. The harness_ files hold the shared helpers.
package tests
