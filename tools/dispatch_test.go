package tools

import (
	"context"
	"log/slog"
	"os"
	"reflect"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// faulty makes a tool that is not in the registry, for faults that no real one has.
func faulty(run func()) *tool {
	return &tool{
		spec:   spec{Name: "faulty", Set: Core, Needs: needsNothing},
		params: func() *param { return paramOf(reflect.TypeFor[none](), "") },
		run:    func(context.Context, *call, []byte) error { run(); return nil },
	}
}

func testCaller() *caller {
	return &caller{host: hostView{Host: new(Host)}, gates: Gates{Toolset: Core, Timeout: 50 * time.Second}}
}

func TestAPanicIsOneFailedCall(t *testing.T) {
	slog.SetDefault(slog.New(slog.DiscardHandler))
	c := testCaller()
	if r := c.answer(t.Context(), faulty(func() { panic("boom") }), nil); !r.failed || !strings.Contains(r.text(), "fault in the server") {
		t.Errorf("the reply is %q", r.text())
	}
	if r := c.answer(t.Context(), faulty(func() {}), nil); r.failed {
		t.Errorf("the next reply is %q", r.text())
	}
}

func TestAToolThatIgnoresItsDeadlineIsAnsweredFor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		r := testCaller().answer(t.Context(), faulty(func() { time.Sleep(time.Hour) }), nil)
		if time.Since(start) > 50*time.Second || !strings.HasPrefix(r.text(), "Timeout after 50s") {
			t.Errorf("after %s: %q", time.Since(start), r.text())
		}
		time.Sleep(time.Hour)
	})
}

func TestArgumentsAreCoercedOrRefused(t *testing.T) {
	p := paramOf(reflect.TypeFor[struct {
		Name   string            `json:"name" required:""`
		Count  int               `json:"count" min:"0" max:"9"`
		On     bool              `json:"on" default:"true"`
		Level  string            `json:"level" enum:"log,warn"`
		Widths []int             `json:"widths"`
		Extra  map[string]string `json:"extra"`
	}](), "")
	for given, wanted := range map[string]string{
		`{"name":"a","count":"5","on":"False","level":"WARN"}`:  `{"count":5,"level":"warn","name":"a","on":false}`,
		`{"name":12345678901234567890,"count":null,"level":""}`: `{"name":"12345678901234567890","on":true}`,
		`{"name":"","count":5.0,"widths":"[320,\"768\"]"}`:      `{"count":5,"name":"","on":true,"widths":[320,768]}`,
		`{"name":true,"widths":"320, 768","extra":"{\"a\":1}"}`: `{"extra":{"a":"1"},"name":"true","on":true,"widths":[320,768]}`,
		`null`:                         "name is required",
		`[]`:                           "must be a JSON object",
		`{"name":"a","nmae":1}`:        "The arguments are name, count, on",
		`{"name":"a","level":"fatal"}`: "The values are log, warn",
		`{"name":"a","count":1.5}`:     "whole number",
		`{"name":"a","count":"NaN"}`:   "must be a number",
		`{"name":"a","count":10}`:      "at most 9",
		`{"name":["a"]}`:               "single string",
		`{"name":"a","widths":"[1,"}`:  "JSON array",
		`{"name":"a","widths":[null]}`: "widths[0]",
	} {
		arguments, err := p.read([]byte(given))
		got, _ := encodeJSON(arguments)
		if err != nil {
			got = []byte(err.Error())
		}
		if !strings.Contains(string(got), wanted) {
			t.Errorf("%s gives %s, want %s", given, got, wanted)
		}
	}
}

func TestTheReferenceIsCurrent(t *testing.T) {
	if written, err := os.ReadFile("../docs/tools.md"); err != nil || string(written) != Reference() {
		t.Errorf("docs/tools.md differs from the registry; run `make docs` (%v)", err)
	}
}
