package setup

import (
	"cmp"
	"os"
	"path/filepath"
	"runtime"
)

// A scope is how widely an entry applies.
type scope string

const (
	userScope    scope = "user"
	projectScope scope = "project"
)

var scopes = []scope{userScope, projectScope}

func (s scope) String() string { return string(s) }

// A client is a program that starts MCP servers, and how it is told of one.
type client struct {
	id, name string
	// user and project list the files that the client reads in each scope.
	// The first that exists is edited, or else the first is created.
	user, project []string
	// servers is the top-level key that holds the entries.
	servers string
	// group is a key below servers that holds them instead, where a file has it.
	group string
	// transport is the entry's "type", for the clients that ask for one.
	transport string
	// env is the entry's key for environment variables, if it is not "env".
	env string
	// commandList says that "command" holds the arguments too.
	commandList bool
	// plainJSON says that the client rejects comments and trailing commas.
	plainJSON bool
}

func (c client) String() string { return c.id }

// knownClients returns the clients, given the user's home and config directories.
func knownClients(home, config string) []client {
	// Zed and Devin use ~/.config on macOS too, and opencode everywhere.
	dotConfig := config
	if runtime.GOOS == "darwin" {
		dotConfig = filepath.Join(home, ".config")
	}
	dir := func(variable, belowHome string) string {
		return cmp.Or(os.Getenv(variable), filepath.Join(home, belowHome))
	}
	// Windows gives a packaged app a private copy of its settings folder.
	packagedClaude := filepath.Join(home, "AppData/Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming/Claude")

	return []client{{
		id: "claude-code", name: "Claude Code", servers: "mcpServers", transport: "stdio", plainJSON: true,
		user:    in(dir("CLAUDE_CONFIG_DIR", ""), ".claude.json"),
		project: in(".", ".mcp.json"),
	}, {
		id: "claude-desktop", name: "Claude Desktop", servers: "mcpServers", plainJSON: true,
		user: append(inExisting(packagedClaude, "claude_desktop_config.json"),
			in(config, "Claude/claude_desktop_config.json")...),
	}, {
		id: "cursor", name: "Cursor", servers: "mcpServers", transport: "stdio",
		user:    in(home, ".cursor/mcp.json"),
		project: in(".", ".cursor/mcp.json"),
	}, {
		id: "vscode", name: "VS Code", servers: "servers", transport: "stdio",
		user:    in(config, "Code/User/mcp.json"),
		project: in(".", ".vscode/mcp.json"),
	}, {
		id: "windsurf", name: "Windsurf", servers: "mcpServers",
		user: append(inExisting(filepath.Join(dotConfig, "devin"), "mcp_config.json"),
			in(home, ".codeium/windsurf/mcp_config.json")...),
	}, {
		id: "zed", name: "Zed", servers: "context_servers",
		user:    in(dotConfig, "zed/settings.json"),
		project: in(".", ".zed/settings.json"),
	}, {
		id: "codex", name: "Codex", servers: "mcp_servers",
		user:    in(dir("CODEX_HOME", ".codex"), "config.toml"),
		project: in(".", ".codex/config.toml"),
	}, {
		id: "gemini", name: "Gemini CLI", servers: "mcpServers",
		user:    in(dir("GEMINI_CLI_HOME", ""), ".gemini/settings.json"),
		project: in(".", ".gemini/settings.json"),
	}, {
		id: "cline", name: "Cline", servers: "mcpServers",
		user: in(dir("CLINE_DATA_DIR", ".cline/data"), "settings/cline_mcp_settings.json"),
	}, {
		id: "opencode", name: "opencode", servers: "mcp", group: "servers",
		transport: "local", env: "environment", commandList: true,
		user:    in(dir("XDG_CONFIG_HOME", ".config"), "opencode/opencode.json", "opencode/opencode.jsonc"),
		project: in(".", "opencode.json", "opencode.jsonc"),
	}}
}

// file returns the file to edit, or "" if the client has no such scope.
func (c client) file(scope scope) string {
	candidates := c.user
	if scope == projectScope {
		candidates = c.project
	}
	for _, path := range candidates {
		if exists(path) {
			return path
		}
	}
	return cmp.Or(candidates...)
}

func in(dir string, names ...string) []string {
	paths := make([]string, len(names))
	for i, name := range names {
		paths[i] = filepath.Join(dir, name)
	}
	return paths
}

func inExisting(dir, name string) []string {
	if !exists(dir) {
		return nil
	}
	return in(dir, name)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
