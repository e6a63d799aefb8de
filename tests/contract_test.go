//go:build integration

package tests

import (
	"encoding/json"
	"maps"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// pythonTools is the Python server's surface: each tool with its parameters. "!" marks a
// tool that read-only mode refuses, and a parameter that is required.
const pythonTools = `
browser_open url headless enable_bidi width height user_agent geckodriver_log firefox_binary
browser_close
browser_status
browser_set_viewport width! height!
browser_navigate url!
browser_back
browser_forward
browser_refresh
browser_screenshot selector save_path
browser_get_title
browser_get_url
browser_get_source
browser_get_text selector
browser_get_attribute selector! attribute!
browser_find_elements selector! limit
browser_click! selector
browser_fill! selector! value! clear_first
browser_upload_file! selector! path!
browser_select! selector! value!
browser_execute_js! script!
browser_wait selector timeout condition
browser_scroll selector x y by
browser_press_key! key! selector
browser_hover selector!
browser_switch_frame selector
browser_accept_dialog!
browser_dismiss_dialog!
browser_get_cookies
browser_set_cookie! name! value! domain path secure
browser_get_storage storage key
browser_set_storage! key! value! storage
browser_clear_storage! storage key
devtools_report since
devtools_js_errors since
devtools_console level since
devtools_network_failed resource_type since
devtools_network_all resource_type min_status slow_ms since limit
devtools_clear
devtools_enable_bidi
devtools_computed_css selector! properties
devtools_element_info selector!
devtools_css_variables prefix
devtools_performance include_resources`

type schema struct {
	Type       string
	Properties map[string]schema
	Items      *schema
	Required   []string
}

func (s *server) tools() map[string]*mcp.Tool {
	s.t.Helper()
	listed, err := s.session.ListTools(s.t.Context(), nil)
	if err != nil {
		s.t.Fatal(err)
	}
	byName := map[string]*mcp.Tool{}
	for _, tool := range listed.Tools {
		byName[tool.Name] = tool
	}
	return byName
}

// schemaOf fails on a union, a boolean schema and the like, which do not fit the struct.
func schemaOf(t testing.TB, tool *mcp.Tool) (parsed schema) {
	raw, _ := json.Marshal(tool.InputSchema)
	if err := json.Unmarshal(raw, &parsed); err != nil {
		t.Fatalf("%s: %v", tool.Name, err)
	}
	return parsed
}

func TestThePythonServersToolsAreAllThere(t *testing.T) {
	t.Parallel()
	s := start(t, "FIREFOX_BINARY=/no/such/firefox")
	listed := s.tools()
	lines := strings.Split(strings.TrimSpace(pythonTools), "\n")
	for _, line := range lines {
		words := strings.Fields(line)
		name, gated := strings.CutSuffix(words[0], "!")
		if listed[name] == nil {
			t.Errorf("%s is missing", name)
			continue
		}
		declared := schemaOf(t, listed[name])
		var required []string
		for _, word := range words[1:] {
			parameter, isRequired := strings.CutSuffix(word, "!")
			if _, ok := declared.Properties[parameter]; !ok {
				t.Errorf("%s lacks %s", name, parameter)
			}
			if isRequired {
				required = append(required, parameter)
			}
		}
		if !slices.Equal(declared.Required, required) {
			t.Errorf("%s requires %v, want %v", name, declared.Required, required)
		}
		// The gate comes before the arguments are looked at.
		if r := s.fails(name, args{"nonsense": 1}); gated {
			r.has("read-only", "WEBDRIVER_READONLY=false")
		} else {
			r.has(`Unknown argument "nonsense"`)
		}
		if gated && listed[name].Annotations.ReadOnlyHint {
			t.Errorf("%s claims to be read-only", name)
		}
	}
	if len(lines) != 43 || s.session.InitializeResult().ServerInfo.Name != "mcp-server-webdriver" {
		t.Errorf("%d tools of %+v", len(lines), s.session.InitializeResult().ServerInfo)
	}
}

func TestToolsetsArePortableAndSmall(t *testing.T) {
	t.Parallel()
	var portable func(name string, s schema)
	portable = func(name string, s schema) {
		if s.Type == "" || (s.Type == "object") != (s.Properties != nil) || (s.Type == "array") != (s.Items != nil) {
			t.Errorf("%s has the schema %+v", name, s)
		}
		for property, inner := range s.Properties {
			portable(name+"."+property, inner)
		}
		if s.Items != nil {
			portable(name+"[]", *s.Items)
		}
	}
	for set, limit := range map[string]int{"core": 9_000, "standard": 24_000, "full": 32_000} {
		s := start(t, "--toolset", set)
		listed := s.tools()
		for name, tool := range listed {
			portable(name, schemaOf(t, tool))
		}
		raw, _ := json.Marshal(slices.Collect(maps.Values(listed)))
		if t.Logf("%s: %d tools, %d bytes", set, len(listed), len(raw)); len(raw) > limit || (set == "core" && len(listed) != 16) {
			t.Errorf("the %s set is not within %d bytes", set, limit)
		}
		if instructions := s.session.InitializeResult().Instructions; instructions == "" || len(instructions) >= 2000 {
			t.Errorf("the instructions are %d bytes", len(instructions))
		}
		if set == "core" {
			s.fails("browser_get_title", nil).has("--toolset standard")
		}
	}
}

func TestOnlyThreeWordsLiftTheGate(t *testing.T) {
	t.Parallel()
	for value, lifted := range map[string]bool{" False ": true, "0": true, "NO": true, "": false, "off": false, "true": false, "flase": false} {
		if readOnly := decoded[args](start(t, "WEBDRIVER_READONLY="+value).ok("browser_status", nil))["read_only"]; readOnly == lifted {
			t.Errorf("with %q, read_only is %v", value, readOnly)
		}
	}
}

func TestNothingStartsFirefoxButAPageTool(t *testing.T) {
	t.Parallel()
	s := start(t)
	s.tools()
	status := decoded[args](s.ok("browser_status", nil))
	for _, key := range strings.Fields("session_active headless bidi_enabled network_bidi_available buffered geckodriver_source geckodriver_version selenium_version") {
		if _, ok := status[key]; !ok {
			t.Errorf("the status lacks %s", key)
		}
	}
	s.ok("devtools_clear", nil)
	s.ok("browser_close", nil)
	if running := s.processes(); len(running) != 1 || status["session_active"] != false {
		t.Errorf("running: %v", running)
	}
	s.ok("browser_get_url", nil).has("about:blank")
	s.ok("browser_close", nil).has("Discarded")
	s.fails("browser_get_url", nil).has("call browser_open first")
	s.ok("browser_open", nil).match(`^Opened: about:blank`)
}

func TestMissingProgramsAreExplained(t *testing.T) {
	t.Parallel()
	start(t, "FIREFOX_BINARY=/no/such/firefox").fails("browser_open", nil).has("/no/such/firefox", "FIREFOX_BINARY", "install")
	start(t, "GECKODRIVER_PATH=/no/such/driver").fails("browser_open", nil).has("/no/such/driver")
	start(t).fails("browser_open", args{"headless": false}).has("DISPLAY")
}

func TestOpenAppliesItsSettingsEveryTime(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{"/": func(w http.ResponseWriter, r *http.Request) {
		respond(200, "text/html", `<style>@media (prefers-color-scheme: dark) { b { display: none } }</style><b>light</b> agent `+r.UserAgent())(w, r)
	}})
	s := start(t, writable, "WEBDRIVER_VIEWPORT=800x600", "--color-scheme", "dark")
	s.ok("browser_open", args{"url": site.URL, "geckodriver_log": "", "firefox_binary": nil}).has("Opened: "+site.URL, "800x600")
	s.ok("browser_open", args{"url": site.URL, "width": "390", "height": 844, "user_agent": "Tester/1", "headless": "true"}).has("390x844")
	s.expect("[innerWidth, innerHeight]", "[390,844]")
	s.snapshot().has("agent Tester/1").lacks("light")
	s.ok("browser_set_viewport", args{"width": 320, "height": 480})
	s.ok("browser_status", nil).has(`"viewport":{"width":320,"height":480}`, `"current_url":"`+site.URL+`/"`)

	s.fails("browser_open", args{"width": 390}).has("both width and height")
	s.fails("browser_open", args{"headless": false}).has("browser_close first")
	s.fails("browser_open", args{"firefox_binary": "/bin/sh"}).has("FIREFOX_BINARY")
	s.fails("browser_open", args{"geckodriver_log": "driver.log"}).has("refused")
}

func TestAttributesFollowSelenium(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{"/": `<title>Hi</title><a href=x data-n=1>A</a><input value=old required><script>document.querySelector('input').value = 'live'</script>`})
	s := browse(t, site.URL)
	for _, c := range [][3]string{{"a", "href", site.URL + "/x"}, {"a", "data-n", "1"}, {"a", "nope", ""}, {"input", "value", "live"}, {"input", "required", "true"}, {"input", "disabled", ""}} {
		if got := s.ok("browser_get_attribute", args{"selector": c[0], "attribute": c[1]}).content(); got != c[2] {
			t.Errorf("%s of %s is %q, want %q", c[1], c[0], got, c[2])
		}
	}
	s.ok("browser_get_source", nil).has("<!DOCTYPE html>", `<a href="x" data-n="1">`)
}

func TestCommandLine(t *testing.T) {
	t.Parallel()
	for _, c := range []struct {
		options string
		code    int
		says    string
	}{
		{"--version", 0, "mcp-server-webdriver 1."}, {"--bogus -h", 0, "WEBDRIVER_READONLY"}, {"--bogus", 2, "unknown flag"}, {"-P", 2, "needs an argument"},
		{"-P --headed", 2, "need a value"}, {"frobnicate", 2, "unknown command"}, {"--toolset huge", 2, "core, standard and full"},
		{"--disable-tools browser_clik", 2, "not a tool"}, {"WEBDRIVER_COMMAND_TIMEOUT=soon", 2, "seconds"}, {"WEBDRIVER_BLOCK_PRIVATE=perhaps", 2, "WEBDRIVER_BLOCK_PRIVATE"},
		{"--viewport 12", 2, "1280x720"}, {"--pref x", 2, "name=value"}, {"WEBDRIVER_TOOLSET=huge --toolset=core --profile=/x -Pwork", 0, ""},
	} {
		cmd := command(t, strings.Fields(c.options)...)
		output, _ := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != c.code || !strings.Contains(string(output), c.says) {
			t.Errorf("%s: exit %d, want %d and %q:\n%s", c.options, cmd.ProcessState.ExitCode(), c.code, c.says, output)
		}
	}
}

func TestTheOfficialTypeScriptClient(t *testing.T) {
	t.Parallel()
	needNodeModules(t)
	cmd := command(t)
	node := exec.Command("node", "testdata/client.mjs", binary, serveManual(t)+"/library/json.html")
	node.Env = cmd.Env
	output, err := node.Output()
	var seen struct {
		Tools  []string
		Opened string
		Report struct{ Findings []any }
	}
	if err != nil || json.Unmarshal(output, &seen) != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	if !slices.Contains(seen.Tools, "devtools_report") || !strings.Contains(seen.Opened, "JSON encoder and decoder") || seen.Report.Findings == nil {
		t.Errorf("the client saw %s", output)
	}
}
