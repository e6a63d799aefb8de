//go:build linux

package firefox

import "testing"

func TestFindGeckodriver(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	t.Setenv("GECKODRIVER_PATH", " ")
	want := func(path, source string) {
		t.Helper()
		if gotPath, gotSource, err := FindGeckodriver(""); gotPath != path || gotSource != source || err != nil {
			t.Errorf("got %q, %q, %v", gotPath, gotSource, err)
		}
	}
	want("", "")
	want(write(t, dir+"/geckodriver", ""), "PATH")
	t.Setenv("GECKODRIVER_PATH", dir+"/other")
	_, _, err := FindGeckodriver("")
	wantError(t, err, dir+"/other")
	want(write(t, dir+"/other", ""), "GECKODRIVER_PATH")
}
