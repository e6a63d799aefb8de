package webdriver

import "mcp-server-webdriver/webdriver/firefox"

// role says whose a tab is.
type role int

const (
	agentTab  role = iota // opened for the caller, or by the page of such a tab
	userTab               // a person's own, in an attached browser
	hiddenTab             // a storageTab, which the caller never sees
)

// UserOwned reports whether the tab is one of the person's own, in an attached browser.
// Such a tab is never reconfigured, and its dialogs are never answered unasked.
func (t *Tab) UserOwned() bool { return guarded(t.owner, &t.role) == userTab }

// abilities are what a browser allows, given how it was reached. Nothing else asks how that was.
type abilities struct {
	newTabsAre role // unless they are opened for the caller
	// configureAllTabs lets settings, intercepts and preloads bind the whole browser. Otherwise each tab of the agent's is adopted.
	configureAllTabs bool
	// useScreen lets tabs come to the front and pickers open. Otherwise a person is there, and Firefox asks them its own questions.
	useScreen bool
	// shareFiles means that Firefox has this process's files, and openFiles that WebDriver may also have it open them.
	shareFiles, openFiles bool
	// seeUserLogins means a person's profile or a copy of one, and keepChanges that what is stored there outlasts the browser.
	seeUserLogins, keepChanges bool
}

func abilitiesOf(info firefox.Info, profile firefox.Profile) abilities {
	can := abilities{configureAllTabs: !info.Attached, useScreen: !info.Attached, shareFiles: !info.Remote, openFiles: !info.Attached && !info.Remote}
	if info.Attached {
		can.newTabsAre = userTab
	}
	can.seeUserLogins = info.Attached || profile.Name != "" || profile.Dir != ""
	can.keepChanges = can.seeUserLogins && info.ProfileCopied == ""
	return can
}
