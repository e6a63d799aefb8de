package webdriver

import (
	"bytes"
	"encoding/json"
	"errors"
)

// LoginState is a login: cookies and local storage. As JSON it is Playwright's storage-state format.
type LoginState struct {
	Cookies []StateCookie `json:"cookies"`
	Origins []StateOrigin `json:"origins"`
}

// StateCookie is a [Cookie] as Playwright writes it.
type StateCookie struct {
	Name   string `json:"name"`
	Value  string `json:"value"`
	Domain string `json:"domain"`
	Path   string `json:"path"`
	// Expires is in seconds since the epoch, or -1 for a session cookie.
	Expires  float64 `json:"expires"`
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	SameSite string  `json:"sameSite"`
	// PartitionKey marks a cookie that is not loaded, since it would become readable outside its partition.
	PartitionKey json.RawMessage `json:"partitionKey,omitempty"`
}

// StateOrigin is the storage of one origin.
type StateOrigin struct {
	Origin       string      `json:"origin"`
	LocalStorage []StateItem `json:"localStorage"`
	// IndexedDB is neither saved nor loaded.
	IndexedDB []json.RawMessage `json:"indexedDB,omitempty"`
}

// StateItem is an entry of local storage.
type StateItem struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// StateSummary says what was saved or loaded.
type StateSummary struct {
	Cookies, Origins int
	// Skipped names what was left out, and why. It is as untrusted as a page.
	Skipped []string
}

// ParseState reads a storage-state file. Its errors never quote the file, which holds secrets.
func ParseState(data []byte) (LoginState, error) {
	var s LoginState
	err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &s)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return LoginState{}, failure(ErrInvalid, "The file is not valid JSON, from byte %d. Save the state again", syntax.Offset)
	}
	if err != nil || (s.Cookies == nil && s.Origins == nil) {
		return LoginState{}, failure(ErrInvalid, `The file is not a storage state, which has the form {"cookies": […], "origins": […]}`)
	}
	return s, nil
}
