package bidi

// The commands of the storage module.
const (
	GetCookies    Command[CookiesParams, struct{ Cookies []Cookie }] = "storage.getCookies"
	SetCookie     Command[CookiesParams, Empty]                      = "storage.setCookie"
	DeleteCookies Command[CookiesParams, Empty]                      = "storage.deleteCookies"
)

// Their parameters and results.
type (
	CookiesParams struct {
		Partition Partition    `json:"partition"`
		Cookie    Cookie       `json:"cookie,omitzero"`
		Filter    CookieFilter `json:"filter,omitzero"`
	}
	Partition struct {
		Type         string `json:"type"`
		UserContext  string `json:"userContext"`
		SourceOrigin string `json:"sourceOrigin,omitzero"`
	}
	CookieFilter struct {
		Name   string `json:"name"`
		Domain string `json:"domain"`
		Path   string `json:"path"`
	}
	Cookie struct {
		CookieFilter
		Value    BytesValue `json:"value"`
		Secure   bool       `json:"secure"`
		HTTPOnly bool       `json:"httpOnly"`
		SameSite string     `json:"sameSite,omitzero"`
		Expiry   int64      `json:"expiry,omitzero"`
	}
)
