//go:build unix

package daemon

// shortTempDir is not TMPDIR, which may itself be too long.
const shortTempDir = "/tmp"
