package toolkit

import (
	"reflect"
	"strings"
	"testing"

	"mcp-server-webdriver/internal/reply"
)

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
		got, _ := reply.EncodeJSON(arguments)
		if err != nil {
			got = []byte(err.Error())
		}
		if !strings.Contains(string(got), wanted) {
			t.Errorf("%s gives %s, want %s", given, got, wanted)
		}
	}
}
