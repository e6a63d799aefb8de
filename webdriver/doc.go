// Package webdriver drives Firefox over WebDriver BiDi, in the style of Selenium.
//
// [Launch] starts a [Browser], which holds tabs. A [Tab] is also its own top
// [Frame], and a frame locates an [Element] by a selector (see [ParseSelector]).
//
// An action waits until its element can be acted on, acts once with trusted
// input, waits for what it set off, and returns an [Outcome]. One that could not
// be done returns an [*Error] whose kind errors.Is matches, such as [ErrNotFound].
//
// All types are safe for concurrent use, but actions on one tab must not overlap.
package webdriver

//go:generate npm --prefix .. ci --ignore-scripts --no-audit --no-fund
//go:generate npm --prefix .. run --silent build
