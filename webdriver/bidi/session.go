package bidi

// The commands of the session, browser, permissions and webExtension modules.
const (
	Status            Command[Empty, StatusResult]                             = "session.status"
	End               Command[Empty, Empty]                                    = "session.end"
	Subscribe         Command[SubscribeParams, struct{ Subscription string }]  = "session.subscribe"
	Unsubscribe       Command[SubscribeParams, Empty]                          = "session.unsubscribe"
	CloseBrowser      Command[Empty, Empty]                                    = "browser.close"
	CreateUserContext Command[Empty, UserContextInfo]                          = "browser.createUserContext"
	GetUserContexts   Command[Empty, struct{ UserContexts []UserContextInfo }] = "browser.getUserContexts"
	RemoveUserContext Command[UserContextInfo, Empty]                          = "browser.removeUserContext"
	SetPermission     Command[SetPermissionParams, Empty]                      = "permissions.setPermission"
	Install           Command[InstallParams, Extension]                        = "webExtension.install"
	Uninstall         Command[Extension, Empty]                                = "webExtension.uninstall"
)

// Their parameters and results.
type (
	StatusResult struct {
		Guarded bool `json:"x:guarded"`
	}
	SubscribeParams struct {
		Events        []string `json:"events,omitzero"`
		Contexts      []string `json:"contexts,omitzero"`
		Subscriptions []string `json:"subscriptions,omitzero"`
	}
	UserContextInfo struct {
		UserContext string `json:"userContext"`
	}
	SetPermissionParams struct {
		Descriptor  PermissionDescriptor `json:"descriptor"`
		State       string               `json:"state"`
		Origin      string               `json:"origin"`
		UserContext string               `json:"userContext"`
	}
	PermissionDescriptor struct {
		Name string `json:"name"`
	}
	InstallParams struct {
		ExtensionData        BytesValue `json:"extensionData"`
		AllowPrivateBrowsing bool       `json:"moz:allowPrivateBrowsing"`
	}
	Extension struct {
		Extension string `json:"extension"`
	}
)
