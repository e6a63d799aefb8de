package tools

import (
	"context"
	"fmt"
	"strings"

	"mcp-server-webdriver/internal/reply"
	"mcp-server-webdriver/internal/toolkit"
	"mcp-server-webdriver/webdriver"
)

var _ = define(toolkit.Spec{
	Name: "browser_emulate", Set: toolkit.Standard, Effect: toolkit.Browses,
	Description: `Emulate in this tab. "none" undoes one setting, reset all.`,
	Details: "Settings add up, and last through navigations. With no arguments it says what is in force. A bad value changes nothing. " +
		"A device sets the viewport, screen, pixel ratio, orientation and user agent; add ` landscape` to its name to turn it.\n\n" + deviceTable() + "\n" +
		"Firefox cannot emulate touch input, the `pointer` and `hover` media features, the viewport meta tag, another browser's engine, or a slow network or CPU. " +
		"The colour scheme is set at start-up, by `--color-scheme`; `browser_mock` can delay requests.\n\n" +
		"Pages get the emulated position without asking, except on a profile that is used in place or attached, where the permission would outlive the run. " +
		fmt.Sprintf("`locale` also sets `Accept-Language`. A user agent is up to %d printable ASCII characters.", webdriver.MaxUserAgentBytes),
}, func(ctx context.Context, c *toolkit.Call, in struct {
	Device      string `json:"device" max:"60" help:"iPhone 15, Pixel 7, iPad Air, Laptop…"`
	UserAgent   string `json:"user_agent" sent:"anyone"`
	Locale      string `json:"locale"`
	Timezone    string `json:"timezone"`
	Geolocation string `json:"geolocation" help:"lat,lon"`
	Offline     *bool  `json:"offline"`
	Reset       bool   `json:"reset"`
}) error {
	change := webdriver.Emulation{
		Device: strings.TrimSpace(in.Device), UserAgent: strings.TrimSpace(in.UserAgent), Locale: strings.TrimSpace(in.Locale),
		Timezone: strings.TrimSpace(in.Timezone), Geolocation: strings.TrimSpace(in.Geolocation), Offline: in.Offline,
	}
	if in.Reset {
		change = change.Only()
	}
	if err := c.Tab.Emulate(ctx, change); err != nil {
		return err
	}
	now := c.Tab.Emulation()
	c.OwnText("Emulating %s.", describeEmulation(now))
	if device, _ := webdriver.FindDevice(now.Device); in.Device != "" && device.UserAgent != "" {
		c.OwnText("Firefox cannot emulate touch, pointer:coarse or the viewport meta tag. Reload for the server to see the user agent.")
	}
	if in.Geolocation != "" && now.Geolocation != "" && !c.Tab.Browser().GrantsGeolocation() {
		c.OwnText("On this profile, a page gets the position only once the person allows it.")
	}
	return nil
})

func describeEmulation(e webdriver.Emulation) reply.Own {
	var parts []string
	if device, err := webdriver.FindDevice(e.Device); err == nil {
		parts = append(parts, fmt.Sprintf("%s (%dx%d at %gx)", device.Name, device.Screen.Width, device.Screen.Height, device.PixelRatio))
	}
	for _, setting := range [][2]string{{"user agent", e.UserAgent}, {"locale", e.Locale}, {"time zone", e.Timezone}, {"position", e.Geolocation}} {
		if setting[1] != "" {
			parts = append(parts, setting[0]+" "+setting[1])
		}
	}
	if e.Offline != nil && *e.Offline {
		parts = append(parts, "offline")
	}
	if parts == nil {
		return "nothing"
	}
	return reply.Own(strings.Join(parts, "; "))
}

func deviceTable() string {
	table := "| Device | Viewport | Pixel ratio |\n|---|---|---|\n"
	for _, d := range webdriver.Devices() {
		table += fmt.Sprintf("| %s | %d×%d | %g |\n", d.Name, d.Screen.Width, d.Screen.Height, d.PixelRatio)
	}
	return table
}
