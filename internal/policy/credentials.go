package policy

import (
	"fmt"
	"os"
	"strings"
)

// Credentials are the HTTP logins of --http-auth-file. A nil *Credentials has none.
type Credentials struct {
	logins map[origin]login
}

type origin struct {
	secure bool
	endpoint
}

type login struct{ user, password string }

// LoadCredentials reads a file of lines such as
//
//	https://staging.example.com alice:the password
//
// Blank lines and lines that start with "#" are skipped. Its errors never
// quote the file, which holds passwords.
func LoadCredentials(file string) (*Credentials, error) {
	path, err := Absolute(file)
	if err != nil {
		return nil, fmt.Errorf("--http-auth-file: %w", err)
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("--http-auth-file: %w", err)
	}
	c := &Credentials{logins: map[origin]login{}}
	for i, line := range strings.Split(strings.TrimPrefix(string(content), "\uFEFF"), "\n") {
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' {
			continue
		}
		site := cutAtAny(line, " \t")
		user, password, found := strings.Cut(strings.TrimSpace(line[len(site):]), ":")
		key, valid := originOf(site)
		_, authority, _ := strings.Cut(strings.TrimSuffix(site, "/"), "://")
		if !found || !valid || authority == "" || strings.ContainsAny(authority, `/\?#@`) {
			return nil, fmt.Errorf(`--http-auth-file: line %d of %s is not "https://host[:port] user:password"`, i+1, file)
		}
		if _, repeated := c.logins[key]; repeated {
			return nil, fmt.Errorf("--http-auth-file: line %d of %s repeats an origin; keep one line for each", i+1, file)
		}
		c.logins[key] = login{user, password}
	}
	return c, nil
}

// For returns the login for the URL's origin: scheme, host and port must all match.
func (c *Credentials) For(rawURL string) (user, password string, ok bool) {
	key, valid := originOf(rawURL)
	if c == nil || !valid {
		return "", "", false
	}
	found, ok := c.logins[key]
	return found.user, found.password, ok
}

// Secrets lists the passwords, for masking.
func (c *Credentials) Secrets() []string {
	if c == nil {
		return nil
	}
	var passwords []string
	for _, login := range c.logins {
		passwords = append(passwords, login.password)
	}
	return passwords
}

func originOf(rawURL string) (origin, bool) {
	scheme, rest := splitScheme(rawURL)
	target, err := parseAuthority(scheme, rest)
	return origin{scheme == "https" || scheme == "wss", target}, err == nil
}
