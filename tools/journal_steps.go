package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"mcp-server-webdriver/devtools"
	"mcp-server-webdriver/internal/mask"
	"mcp-server-webdriver/webdriver"
)

const navigateCode = "Navigate(%s)"

// onlookers leave the page as it is, or have steps that are recorded on their own.
var onlookers = []string{
	batchName, exportName, "browser_tabs", "browser_screenshot", "browser_pdf", "browser_highlight", "browser_save_state", "browser_arrange_tabs",
}

func isAction(t *tool) bool {
	return t.Name == "browser_wait" || (t.Effect != reads && strings.HasPrefix(t.Name, "browser_") && !slices.Contains(onlookers, t.Name))
}

// actionArgs has the arguments of every tool that has a translator.
type actionArgs struct {
	URL, Selector, To, Key, Value, Text, Path, Submit, Script string
	Button, Condition, Name, Domain, Storage, Tab, Session    string
	Fields                                                    []webdriver.Field
	Modifiers                                                 []string
	Count, Width, Height                                      int
	X, Y                                                      *float64
	Timeout                                                   float64
	By, Secure                                                bool
	ClearFirst                                                bool   `json:"clear_first"`
	UserAgent                                                 string `json:"user_agent"`
}

// Arguments of a step that are more than text.
type (
	// address is a URL, whose origin the test lets a variable replace.
	address string
	// typed is a value that the test reads from the environment, if what it is for is secret.
	typed struct {
		value string
		webdriver.Purpose
		isKey bool
	}
)

// draft turns one call into steps.
type draft struct {
	*call
	ctx      context.Context
	tool     *tool
	in       actionArgs
	size     int
	startURL string
	trouble  error // the last that describing an element met
}

func newDraft(ctx context.Context, c *call, t *tool, arguments []byte) (d *draft, err error) {
	d = &draft{call: c, ctx: ctx, tool: t, size: len(arguments)}
	if c.Tab != nil {
		d.startURL = c.Tab.URL()
	}
	if translators[t.Name] != nil {
		d.in, err = decode[actionArgs](arguments)
	}
	return d, err
}

func (d *draft) translate() []step {
	if translator := translators[d.tool.Name]; translator != nil {
		return translator(d, d.in)
	}
	return []step{{omitted: d.tool.Name + ", which browsertest has no method for"}}
}

func statement(code string, args ...any) []step { return []step{{code: code, args: args}} }

func plainly(code string) func(*draft, actionArgs) []step {
	return func(*draft, actionArgs) []step { return statement(code) }
}

var translators = map[string]func(*draft, actionArgs) []step{
	"browser_open":           (*draft).opening,
	"browser_click":          (*draft).click,
	"browser_drag":           (*draft).drag,
	"browser_wait":           (*draft).wait,
	"browser_back":           plainly("Back()"),
	"browser_forward":        plainly("Forward()"),
	"browser_refresh":        plainly("Reload()"),
	"browser_dismiss_dialog": plainly("DismissDialog()"),
	// The journal sees which tabs have closed, and each step names its frame.
	"browser_close":        func(*draft, actionArgs) []step { return nil },
	"browser_switch_frame": func(*draft, actionArgs) []step { return nil },

	"browser_navigate": func(d *draft, in actionArgs) []step { return d.navigation(in.URL) },
	"browser_hover":    func(d *draft, in actionArgs) []step { return d.on(in.Selector, "Hover(%s)") },
	"browser_select":   func(d *draft, in actionArgs) []step { return d.on(in.Selector, "Select(%s, %s)", in.Value) },
	"browser_set_viewport": func(_ *draft, in actionArgs) []step {
		return statement("SetViewport(%d, %d)", in.Width, in.Height)
	},
	"browser_fill": func(d *draft, in actionArgs) []step {
		code := map[bool]string{true: "Fill(%s, %s)", false: "Append(%s, %s)"}[in.ClearFirst]
		return d.on(in.Selector, code, &typed{value: in.Value})
	},
	"browser_fill_form": func(d *draft, in actionArgs) (steps []step) {
		for _, field := range in.Fields {
			steps = append(steps, d.on(field.Selector, "Fill(%s, %s)", &typed{value: field.Value})...)
		}
		if in.Submit != "" {
			steps = append(steps, d.on(in.Submit, "Click(%s)")...)
		}
		return steps
	},
	"browser_press_key": func(d *draft, in actionArgs) []step {
		if utf8.RuneCountInString(strings.TrimPrefix(strings.ToLower(in.Key), "shift+")) == 1 { // a password can be typed a key at a time
			key := &typed{value: in.Key, isKey: true}
			d.noteFocus(key)
			return d.on(in.Selector, "Press(%s, %s)", key)
		}
		return d.on(in.Selector, "Press(%s, %s)", in.Key)
	},
	"browser_upload_file": func(d *draft, in actionArgs) []step {
		path, _ := d.host.policy.CheckUpload(in.Path) // the tool reports a refusal
		return d.on(in.Selector, "Upload(%s, %s)", path)
	},
	"browser_scroll": func(d *draft, in actionArgs) []step {
		code := map[bool]string{true: "ScrollBy(%s, %g, %g)", false: "Scroll(%s, %g, %g)"}[in.By]
		return d.on(in.Selector, code, *cmp.Or(in.X, new(0.0)), *cmp.Or(in.Y, new(0.0)))
	},
	"browser_accept_dialog": func(d *draft, in actionArgs) []step {
		dialog := d.Tab.Dialog()
		if dialog == nil || in.Text == "" {
			return statement("AcceptDialog()")
		}
		return statement("AnswerPrompt(%s)", &typed{value: in.Text, Purpose: webdriver.Purpose{Label: clip(dialog.Message, maxToldChars)}})
	},
	"browser_execute_js": func(d *draft, in actionArgs) []step { return d.inFrame("Execute(%s)", in.Script) },
	"browser_set_cookie": func(d *draft, in actionArgs) []step {
		code := "SetCookie(webdriver.Cookie{Name: %s, Value: %s, Path: %s"
		args := []any{in.Name, &typed{value: in.Value, Purpose: webdriver.Purpose{Label: "cookie " + in.Name, IsSecret: true}}, in.Path}
		if in.Domain != "" {
			code, args = code+", Domain: %s", append(args, in.Domain)
		}
		if in.Secure {
			code += ", Secure: true"
		}
		return d.inFrame(code+"})", args...)
	},
	"browser_set_storage": func(d *draft, in actionArgs) []step {
		return d.onStorage("SetStorage(AREA, %s, %s)", in.Key, &typed{value: in.Value, Purpose: webdriver.Purpose{Name: in.Key}})
	},
	"browser_clear_storage": func(d *draft, in actionArgs) []step {
		return d.onStorage("ClearStorage(AREA, %s)", in.Key)
	},
}

func (d *draft) onStorage(code string, args ...any) []step {
	kind, err := storageNamed(d.in.Storage, writableStorage)
	if err != nil {
		return []step{{omitted: d.tool.Name + " on what is neither local nor session storage"}}
	}
	area := map[bool]string{true: "webdriver.SessionStorage", false: "webdriver.LocalStorage"}[kind == devtools.SessionStorage]
	return d.inFrame(strings.Replace(code, "AREA", area, 1), args...)
}

// path has no selector for a whole page. If there is no path, it returns the step that says so.
func (d *draft) path(selector string) (webdriver.Path, []step) {
	path, err := d.Element(selector).Durable(d.ctx)
	if err == nil {
		return path, nil
	}
	d.trouble = err
	why := "its element could not be examined"
	if errors.Is(err, webdriver.ErrAmbiguous) {
		why = "no selector tells its element from another"
	}
	return path, []step{{omitted: d.tool.Name + ", because " + why}}
}

// on makes the step whose first argument is a selector.
func (d *draft) on(selector, code string, args ...any) []step {
	path, omitted := d.path(selector)
	if omitted != nil {
		return omitted
	}
	return []step{{frames: path.Frames, code: code, args: append([]any{path.Selector}, args...)}}
}

func (d *draft) inFrame(code string, args ...any) []step {
	steps := d.on("", code)
	steps[0].args = args
	return steps
}

func (t *typed) isSecret(masker *mask.Masker) bool {
	// A prompt's question need not end in the word that tells.
	keys := append(strings.FieldsFunc(t.Label, func(r rune) bool { return strings.ContainsRune("(,.:?", r) }), t.Name)
	return t.value != "" && (t.IsSecret || slices.ContainsFunc(keys, func(key string) bool { return masker.Keyed(key, t.value) == mask.Hidden }))
}

// navigation leaves an address that it cannot resolve yet for complete to fill in.
func (d *draft) navigation(url string) []step {
	resolved, _ := webdriver.ResolveURL(url, d.startURL)
	return statement(navigateCode, address(resolved))
}

func (d *draft) opening(in actionArgs) (steps []step) {
	if in.Width > 0 {
		steps = statement("SetViewport(%d, %d)", in.Width, in.Height)
	}
	if in.UserAgent != "" {
		steps = append(steps, statement("SetUserAgent(%s)", in.UserAgent)...)
	}
	if strings.TrimSpace(in.URL) != "" || in.Session == "" {
		steps = append(steps, d.navigation(cmp.Or(strings.TrimSpace(in.URL), "about:blank"))...)
	}
	return steps
}

func (d *draft) click(in actionArgs) []step {
	var options []string
	var args []any
	if button := map[string]string{"middle": "webdriver.MiddleButton", "right": "webdriver.RightButton"}[in.Button]; button != "" {
		options = append(options, "Button: "+button)
	}
	if in.Count > 1 {
		options, args = append(options, "Count: %d"), append(args, in.Count)
	}
	if len(in.Modifiers) > 0 {
		options, args = append(options, "Modifiers: %#v"), append(args, in.Modifiers)
	}
	if at := clickPoint(in.Selector, in.X, in.Y); at != nil {
		options, args = append(options, "At: &webdriver.Point{X: %g, Y: %g}"), append(args, at.X, at.Y)
	}
	if options == nil {
		return d.on(in.Selector, "Click(%s)")
	}
	return d.on(in.Selector, "ClickWith(%s, webdriver.ClickOptions{"+strings.Join(options, ", ")+"})", args...)
}

func (d *draft) drag(in actionArgs) []step {
	to, omitted := d.path(in.To)
	if omitted != nil {
		return omitted
	}
	steps := d.on(in.Selector, "Drag(%s, %s)", to.Selector)
	if len(to.Frames) > len(steps[0].frames) { // both are in one frame, which only a ref may have told
		steps[0].frames = to.Frames
	}
	return steps
}

func (d *draft) wait(in actionArgs) (steps []step) {
	if in.Timeout > defaultWait.Seconds() {
		steps = statement("Timeout = %d * time.Second", int(min(in.Timeout, d.gates.Timeout.Seconds())))
	}
	switch name, part := splitCondition(in.Condition); name {
	case "url":
		return append(steps, statement("ExpectURL(%s)", strings.TrimSpace(part))...)
	case "text":
		return append(steps, d.on(in.Selector, "ExpectText(%s, %s)", part)...)
	case "idle":
		return append(steps, statement(`Expect("", webdriver.Idle())`)...)
	case "visible", "clickable", "present", "hidden", "gone":
		return append(steps, d.on(in.Selector, fmt.Sprintf("Expect(%%s, webdriver.%s)", strings.ToUpper(name[:1])+name[1:]))...)
	}
	return nil // the tool refuses it
}

// complete adds what is known only after the call. Of a form that failed, it keeps the fields that held.
func (d *draft) complete(steps []step, failure error) (done []step) {
	for i, s := range steps {
		if failure != nil && (i >= len(d.filled) || d.filled[i].Err != nil) {
			continue
		}
		for j, arg := range s.args {
			switch arg := arg.(type) {
			case *typed:
				if i < len(d.filled) {
					arg.Purpose = d.filled[i].Purpose
				} else if arg.isKey {
					d.noteFocus(arg)
				}
			case address:
				s.args[j] = cmp.Or(arg, address(d.Tab.URL()))
			}
		}
		done = append(done, s)
	}
	if d.tool.Effect == writes && d.Tab != nil && !d.Tab.Closed() && failure == nil {
		if part := landmark(d.startURL, d.Tab.URL()); part != "" {
			done = append(done, statement("ExpectURL(%s)", part)...)
		}
	}
	return done
}

// noteFocus is called both before and after a key, which may bring the focus to a
// field or, as the last digit of a code does, take it away.
func (d *draft) noteFocus(key *typed) {
	if !key.isSecret(mask.New()) {
		key.Purpose, d.trouble = d.Frame.FocusedPurpose(d.ctx)
		key.IsSecret = key.IsSecret || d.trouble != nil
	}
}
