package webdriver

import (
	"context"
	"maps"
	"slices"
	"strings"
	"time"

	"mcp-server-webdriver/internal/inspector"
)

// The parts of an [Emulation] that BiDi has no command for, and the inspector carries out.

const kilobit = 1000 / 8

var links = map[string]*inspector.Link{
	"slow-3g": {LatencyMS: 2000, Download: 400 * kilobit, Upload: 400 * kilobit},
	"3g":      {LatencyMS: 560, Download: 1440 * kilobit, Upload: 675 * kilobit},
	"4g":      {LatencyMS: 165, Download: 8100 * kilobit, Upload: 1350 * kilobit},
}

// permissionTypes gives Firefox's name for each permission. BiDi would grant one to every tab, and store it in the profile.
var permissionTypes = map[string]string{
	"geolocation": "geo", "notifications": "desktop-notification", "persistent-storage": "persistent-storage",
}

var (
	zonedLayouts = []string{time.RFC3339, "2006-01-02T15:04Z07:00"}
	localLayouts = []string{"2006-01-02T15:04:05", "2006-01-02T15:04", time.DateOnly}
)

func fitsLayout(text string, layouts []string) bool {
	return len(text) <= len(time.RFC3339Nano) && slices.ContainsFunc(layouts, func(layout string) bool {
		_, err := time.Parse(layout, text)
		return err == nil
	})
}

func permissionNames(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' })
}

// checkInspected judges the parts that need the inspector, which is off if there is a reason.
func (e Emulation) checkInspected(reason error) error {
	type part struct {
		what, value string
		choices     []string
	}
	parts := []part{
		{"colour scheme", e.ColorScheme, []string{"light", "dark"}},
		{"motion preference", e.ReducedMotion, []string{"reduce", "no-preference"}},
		{"media type", e.Media, []string{"print", "screen"}},
		{"network", e.Network, slices.Sorted(maps.Keys(links))},
		{"time", e.Time, nil},
	}
	for _, name := range permissionNames(e.Permissions) {
		parts = append(parts, part{"permission", name, slices.Sorted(maps.Keys(permissionTypes))})
	}
	for _, p := range parts {
		switch {
		case p.value == "":
		case reason != nil:
			return failure(ErrInvalid, "Nothing was changed: emulating a %s needs the inspector, which is off: %v", p.what, reason)
		case p.choices != nil && !slices.Contains(p.choices, p.value):
			return failure(ErrInvalid, "%.80q is not a %s that can be emulated. Give one of %s", p.value, p.what, strings.Join(p.choices, ", "))
		}
	}
	switch {
	case e.Time != "" && !fitsLayout(e.Time, slices.Concat(zonedLayouts, localLayouts)):
		return failure(ErrInvalid, "%.80q is not a time. Give one such as 2030-12-31T23:59:00Z, or leave out the offset for the tab's time zone", e.Time)
	case e.Geolocation == "" && slices.Contains(permissionNames(e.Permissions), "geolocation"):
		return failure(ErrInvalid, "The geolocation permission needs an emulated position, or pages would learn the true one")
	}
	return nil
}

// inspected gives the parts that one command of the inspector sets.
func (e Emulation) inspected() Emulation {
	return Emulation{ColorScheme: e.ColorScheme, ReducedMotion: e.ReducedMotion, Media: e.Media, Network: e.Network, Permissions: e.Permissions}
}

func (t *Tab) applyInspected(ctx context.Context, change, after Emulation, device Device) error {
	if t.owner.InspectorError() != nil {
		return nil
	}
	now := &t.emulating.current
	if t.emulating.unsure || after.inspected() != now.inspected() || device.Touch != t.HasTouch() {
		params := inspector.EmulateParams{
			Context: t.id, ColorScheme: after.ColorScheme, ReducedMotion: after.ReducedMotion, Media: after.Media,
			Touch: device.Touch, Link: links[after.Network], Permissions: []string{},
		}
		for _, name := range permissionNames(after.Permissions) {
			params.Permissions = append(params.Permissions, permissionTypes[name])
		}
		if err := inspector.Emulate.Do(ctx, t.owner, params); err != nil {
			return err
		}
		now.ColorScheme, now.ReducedMotion, now.Media, now.Network, now.Permissions = after.ColorScheme, after.ReducedMotion, after.Media, after.Network, after.Permissions
		t.emulating.touch.Store(device.Touch)
	}
	if change.Time == "" || (now.Time+after.Time == "" && !t.emulating.unsure) {
		return nil
	}
	err := inspector.SetClock.Do(ctx, t.owner, inspector.SetClockParams{Context: t.id, Time: after.Time, HasOffset: fitsLayout(after.Time, zonedLayouts), Timezone: after.Timezone})
	if err == nil {
		now.Time = after.Time
	}
	return err
}

// HasTouch reports whether the tab has a touch screen in place of a mouse. A phone or a tablet has, where the inspector runs.
func (t *Tab) HasTouch() bool { return t.emulating.touch.Load() }
