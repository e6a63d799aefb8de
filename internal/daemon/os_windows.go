package daemon

// shortTempDir is the user's own.
const shortTempDir = ""
