package bidi

import (
	"context"
	"slices"
	"strings"
)

// Setting is a command that changes one thing about the browser until it is set again.
type Setting[T comparable] struct{ method, member string }

// Scope says what a [Setting] is for. The zero Scope is the whole browser.
type Scope struct {
	Context                string
	Contexts, UserContexts []string
}

// Set sends the zero value as null, which undoes the setting.
func (s Setting[T]) Set(ctx context.Context, via Sender, scope Scope, value T) error {
	params := Params{s.member: nil}
	if value != *new(T) {
		params[s.member] = value
	}
	switch {
	case scope.Context != "":
		params["context"] = scope.Context
	case scope.Contexts != nil:
		params["contexts"] = scope.Contexts
	case scope.UserContexts != nil:
		params["userContexts"] = scope.UserContexts
	}
	return via.Command(ctx, s.method, params, nil)
}

// Reconfigures reports whether a method changes how a tab behaves from then on, as a [Setting] does.
// It goes by the name, so that it also holds for a method that has no declaration here.
func Reconfigures(method string) bool {
	prefixes := []string{SetViewport.method, string(AddIntercept), "emulation.", "network.set", "permissions."}
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(method, prefix) })
}

// The settings of all modules.
var (
	SetViewport                  = Setting[Size]{"browsingContext.setViewport", "viewport"}
	SetDevicePixelRatio          = Setting[float64]{"browsingContext.setViewport", "devicePixelRatio"}
	SetDownloadBehavior          = Setting[DownloadBehavior]{"browser.setDownloadBehavior", "downloadBehavior"}
	SetCacheBehavior             = Setting[string]{"network.setCacheBehavior", "cacheBehavior"}
	SetGeolocationOverride       = Setting[*GeolocationCoordinates]{"emulation.setGeolocationOverride", "coordinates"}
	SetLocaleOverride            = Setting[string]{"emulation.setLocaleOverride", "locale"}
	SetNetworkConditions         = Setting[NetworkConditions]{"emulation.setNetworkConditions", "networkConditions"}
	SetScreenOrientationOverride = Setting[ScreenOrientation]{"emulation.setScreenOrientationOverride", "screenOrientation"}
	SetScreenSettingsOverride    = Setting[Size]{"emulation.setScreenSettingsOverride", "screenArea"}
	SetTimezoneOverride          = Setting[string]{"emulation.setTimezoneOverride", "timezone"}
	SetUserAgentOverride         = Setting[string]{"emulation.setUserAgentOverride", "userAgent"}
)

// Their values.
type (
	Size struct {
		Width  int `json:"width"`
		Height int `json:"height"`
	}
	DownloadBehavior struct {
		Type              string `json:"type"`
		DestinationFolder string `json:"destinationFolder,omitzero"`
	}
	GeolocationCoordinates struct {
		Latitude  float64  `json:"latitude"`
		Longitude float64  `json:"longitude"`
		Accuracy  *float64 `json:"accuracy,omitzero"`
	}
	NetworkConditions struct {
		Type string `json:"type"`
	}
	ScreenOrientation struct {
		Natural string `json:"natural"`
		Type    string `json:"type"`
	}
)
