package firefox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"gopkg.in/ini.v1"
)

// NamedProfile is an entry of a profiles.ini.
type NamedProfile struct{ Name, Dir string }

// Profiles lists the profiles of Firefox, then of its forks, from every usual
// place. If one list cannot be read, the others come with the error.
func Profiles() ([]NamedProfile, error) {
	var profiles []NamedProfile
	var problems error
	for _, root := range profileRoots() {
		list, err := loadINI(filepath.Join(root, "profiles.ini"))
		if err != nil {
			problems = errors.Join(problems, err)
			continue
		}
		for _, section := range list.Sections() {
			name, dir := section.Key("name").String(), filepath.FromSlash(section.Key("path").String())
			if !strings.HasPrefix(section.Name(), "profile") || name == "" || dir == "" {
				continue
			}
			if !filepath.IsAbs(dir) {
				dir = filepath.Join(root, dir)
			}
			profiles = append(profiles, NamedProfile{name, dir})
		}
	}
	return profiles, problems
}

// PrivateDirs lists the folders that hold the user's profiles, our copies of
// them, temporary profiles and templates. Not all of them exist.
func PrivateDirs() []string {
	dirs := slices.Concat(profileRoots(), storeDirs())
	profiles, _ := Profiles() // the profiles that can be found are still private
	for _, profile := range profiles {
		dirs = append(dirs, profile.Dir)
	}
	if cache, err := os.UserCacheDir(); err == nil {
		for _, name := range []string{"mozilla", "Mozilla", "Firefox"} {
			dirs = append(dirs, filepath.Join(cache, name))
		}
	}
	return dirs
}

// loadINI reads one of Firefox's INI files, with names in lower case. A missing file is empty.
func loadINI(path string) (*ini.File, error) {
	file, err := ini.LoadSources(ini.LoadOptions{
		Loose:                   true,
		Insensitive:             true,
		IgnoreInlineComment:     true,
		IgnoreContinuation:      true,
		PreserveSurroundedQuote: true,
		SkipUnrecognizableLines: true,
		KeyValueDelimiters:      "=",
	}, path)
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", path, err)
	}
	return file, nil
}

func profileRoots() []string {
	var roots []string
	under := func(parent string, names ...string) {
		for _, name := range names {
			if parent != "" {
				roots = append(roots, filepath.Join(parent, name))
			}
		}
	}
	config, _ := os.UserConfigDir()
	switch runtime.GOOS {
	case "darwin":
		under(config, "Firefox", "librewolf", "zen", "Floorp", "Waterfox")
	case "windows":
		under(config, "Mozilla/Firefox")
		under(env("LocalAppData"), "Packages/Mozilla.Firefox_n80bbvh6b1yt2/LocalCache/Roaming/Mozilla/Firefox")
		under(config, "librewolf", "zen", "Floorp", "Waterfox")
	default:
		under(inHome("."), ".mozilla/firefox", ".mozilla/firefox-esr")
		under(config, "mozilla/firefox", "mozilla/firefox-esr")
		under(inHome(snapHome), ".mozilla/firefox", ".config/mozilla/firefox")
		under(inHome(flatpakHomes), "org.mozilla.firefox/.mozilla/firefox", "org.mozilla.firefox/config/mozilla/firefox")
		under(inHome("."), ".librewolf", ".zen", ".floorp", ".waterfox")
		under(config, "librewolf/librewolf", "zen", "floorp", "waterfox")
		under(inHome(flatpakHomes), "io.gitlab.librewolf-community/.librewolf", "app.zen_browser.zen/.zen",
			"one.ablaze.floorp/.floorp", "net.waterfox.waterfox/.waterfox")
	}
	return roots
}

// resolve returns the folder of a user's profile, or "" for a temporary one.
func (p Profile) resolve(binary string) (dir string, err error) {
	if !slices.Contains([]ProfileMode{ModeAuto, ModeCopy, ModeInPlace}, p.Mode) {
		return "", fmt.Errorf("unknown profile mode %q: use %q or %q", p.Mode, ModeCopy, ModeInPlace)
	}
	if dir = p.Dir; dir == "" {
		if p.Name == "" {
			return "", nil
		}
		if dir, err = profileNamed(p.Name, binary); err != nil {
			return "", err
		}
	}
	if rest, ok := strings.CutPrefix(filepath.ToSlash(dir), "~/"); ok {
		dir = inHome(rest) // a client's config file passes through no shell
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return "", fmt.Errorf("cannot use the profile: %w; about:profiles in Firefox shows each profile's root directory", err)
	}
	if len(entries) > 0 && !slices.ContainsFunc(entries, marksProfile) {
		return "", fmt.Errorf("%s is neither a Firefox profile nor empty; about:profiles in Firefox shows each profile's root directory", dir)
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(dir)
}

func marksProfile(entry fs.DirEntry) bool {
	return slices.Contains([]string{"prefs.js", "user.js", "times.json", "compatibility.ini", "cookies.sqlite", "cert9.db", "extensions"}, entry.Name())
}

// profileNamed prefers, among profiles of one name, the one that binary itself would open.
func profileNamed(name, binary string) (string, error) {
	profiles, err := Profiles()
	var known, matches []string
	for _, profile := range profiles {
		known = append(known, strconv.Quote(profile.Name))
		if profile.Name == name {
			matches = append(matches, profile.Dir)
		}
	}
	if len(matches) == 0 {
		advice := "the known ones are " + strings.Join(known, ", ")
		if len(known) == 0 {
			advice = "no profiles.ini lists any: create one at about:profiles in Firefox, or give a profile's folder"
		}
		return "", errors.Join(fmt.Errorf("no Firefox profile is named %q; %s", name, advice), err)
	}
	own := ConfinedHome(binary)
	if own == "" {
		own = strings.TrimSuffix(filepath.Base(binary), ".exe")
	}
	best := slices.IndexFunc(matches, func(dir string) bool { return strings.Contains(strings.ToLower(dir), strings.ToLower(own)) })
	return matches[max(best, 0)], nil
}
