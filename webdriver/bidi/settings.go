package bidi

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
