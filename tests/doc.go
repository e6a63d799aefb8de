// Package tests holds the end-to-end tests: a real MCP client, the built binary,
// real Firefox, and pages on loopback. They run with -tags integration.
package tests
