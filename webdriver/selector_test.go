package webdriver

import (
	"errors"
	"flag"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func init() { _ = flag.Set("rapid.seed", "1") }

func TestParseSelector(t *testing.T) {
	for text, wanted := range map[string]Selector{
		" a[href='x=y'] ":               {Kind: ByCSS, Value: "a[href='x=y']"},
		"label":                         {Kind: ByCSS, Value: "label"},
		"@e12":                          {Kind: ByRef, Ref: 12},
		"Text=a=b":                      {Kind: ByText, Value: "a=b"},
		`text="Save"`:                   {Kind: ByText, Value: "Save", Exact: true},
		"label='It''s'":                 {Kind: ByLabel, Value: "It''s", Exact: true},
		"role=Button":                   {Kind: ByRole, Role: "button"},
		`role=link[ name = "a \"]\"" ]`: {Kind: ByRole, Role: "link", Value: `a "]"`},
		"role=tab[name=Two words]":      {Kind: ByRole, Role: "tab", Value: "Two words"},
	} {
		if got, err := ParseSelector(text); got != wanted || err != nil {
			t.Errorf("%s gives %+v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", " ", "@", "@e0", "@e1x", "@e" + strings.Repeat("9", 30), "text=", `label=""`, "role=", "role=a[level=1]"} {
		if got, err := ParseSelector(text); !errors.Is(err, ErrInvalid) {
			t.Errorf("%q gives %+v, %v", text, got, err)
		}
	}
}

func TestAnyNameSurvivesInASelector(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := "x" + rapid.OneOf(rapid.String(), rapid.StringOf(rapid.SampledFrom([]rune("\"'[]\\= \n")))).Draw(t, "name")
		for _, s := range []Selector{{Kind: ByRole, Role: "button", Value: name}, {Kind: ByLabel, Value: name, Exact: true}} {
			if got, err := ParseSelector(s.String()); got != s || err != nil {
				t.Fatalf("%s gives %+v, %v", s, got, err)
			}
		}
	})
}

func FuzzParseSelector(f *testing.F) {
	for _, seed := range []string{"#a", "@e1", `text="a\n"`, "label=b", `role=button[name='c']`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		s, err := ParseSelector(text)
		if err != nil || !utf8.ValidString(text) || len(s.String()) > maxSelectorBytes {
			return
		}
		if again, err := ParseSelector(s.String()); again != s || err != nil {
			t.Fatalf("%q is %+v, but its own text %q is %+v, %v", text, s, s, again, err)
		}
	})
}
