package firefox

import (
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// compatibilityFile is where Firefox records which build last used a profile.
const compatibilityFile = "compatibility.ini"

// build identifies one build of Firefox. Its id is the time at which it was made.
type build struct {
	major int
	id    string
}

// buildPattern fits both "Mozilla Firefox 153.9.0esr 20261202012535 …" and "153.9.0_20261202012535/…".
var buildPattern = regexp.MustCompile(`(\d+)\.[^\s_]*[ _](\d{14})`)

func parseBuild(text string) (b build) {
	if match := buildPattern.FindStringSubmatch(text); match != nil {
		b.major, _ = strconv.Atoi(match[1])
		b.id = match[2]
	}
	return b
}

func (b build) newerThan(other build) bool {
	return b.major > other.major || b.major == other.major && b.id > other.id
}

// lastUser says how the Firefox that last used a profile relates to the one about to.
type lastUser int

const (
	sameInstallation lastUser = iota
	otherInstallation
	newerVersion
)

func lastUserOf(ctx context.Context, profile, binary string) (lastUser, error) {
	record, err := loadINI(filepath.Join(profile, compatibilityFile))
	if err != nil {
		return 0, err
	}
	section := record.Section("compatibility")
	last := parseBuild(section.Key("lastversion").String())
	if last == (build{}) {
		return sameInstallation, nil
	}
	cmd := exec.CommandContext(ctx, binary, "--full-version")
	cmd.WaitDelay = lastWordsTimeout
	output, err := cmd.CombinedOutput()
	if err != nil {
		return 0, fmt.Errorf("ask %s for its version: %w\n%s", binary, err, strings.TrimSpace(string(output)))
	}
	current := parseBuild(string(output))
	if last.id == current.id {
		return sameInstallation, nil
	}
	if last.newerThan(current) {
		return newerVersion, nil
	}
	// The installation may have been upgraded since.
	app, err := loadINI(filepath.Join(section.Key("lastplatformdir").String(), "application.ini"))
	if err == nil && app.Section("app").Key("buildid").String() == current.id {
		return sameInstallation, nil
	}
	return otherInstallation, nil
}
