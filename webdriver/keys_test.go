package webdriver

import (
	"errors"
	"reflect"
	"testing"
)

func TestParseChord(t *testing.T) {
	const ctrl = "\ue009"
	for chord, wanted := range map[string][]string{
		"A": {"A"}, "+": {"+"}, " ": {" "}, "F12": {"\ue03c"}, "Ctrl+A": {ctrl, "a"}, "ctrl++": {ctrl, "+"}, "ctrl + shift + k": {ctrl, keyShift, "K"},
	} {
		if got, err := parseChord(chord); !reflect.DeepEqual(got, wanted) || err != nil {
			t.Errorf("%q gives %q, %v", chord, got, err)
		}
	}
	for _, chord := range []string{"", "f13", "hyper+a", "ctrl+", "\ue006"} {
		if got, err := parseChord(chord); !errors.Is(err, ErrInvalid) {
			t.Errorf("%q gives %q, %v", chord, got, err)
		}
	}
}
