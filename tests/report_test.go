//go:build integration

package tests

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// runReport checks the exit code, and returns all that was printed.
func runReport(t *testing.T, code int, options ...string) reply {
	t.Helper()
	return finishReport(t, code, command(t, append([]string{"report"}, options...)...))
}

func finishReport(t *testing.T, code int, cmd *exec.Cmd) reply {
	t.Helper()
	output, _ := cmd.CombinedOutput()
	if got := cmd.ProcessState.ExitCode(); got != code {
		t.Errorf("%v ended with %d, want %d:\n%s", cmd.Args[1:], got, code, output)
	}
	eventually(t, "the report's Firefox has ended", func() bool { return len(processesMarked(cmd.Dir+"/")) == 0 })
	return reply{t: t, tool: "report", text: string(output)}
}

func TestReportOnTheExampleShop(t *testing.T) {
	t.Parallel()
	shop, _ := filepath.Abs("../examples/shop")
	png := filepath.Join(t.TempDir(), "shop.png")
	runReport(t, 1, shop, "--screenshot", png, "WEBDRIVER_VIEWPORT=800x600", "--block-private").
		has(`200 "Tea shop"`, "GET /reviews.js 404", "GET /api/delivery.json 404", "lineTotal /cart.js:7", "3 findings").lacks("\x1b")
	if saved, _ := os.ReadFile(png); decodeImage(t, saved).Bounds().Dx() != 800 {
		t.Error("the screenshot is not as wide as the viewport")
	}
}

func TestExampleClientDiagnosesTheShop(t *testing.T) {
	t.Parallel()
	shop, _ := filepath.Abs("../examples/shop")
	client := command(t, binary, shop)
	client.Path = filepath.Join(client.Dir, "client")
	if output, err := exec.Command("go", "build", "-o", client.Path, "../examples/client").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	finishReport(t, 0, client).has("lineTotal /cart.js:7", `button "Place order"`)
}

func TestReportMasksAndDisarmsPageText(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{"/": `<p>Text</p><script>document.title = "\x1b]0;owned\x07"; alert("\x1b[2J")
		setTimeout(() => { console.error("\x1b[2J\x9b1m\u202e"); fetch("/api?token=s3cret-t0ken") }, 500)</script>`})
	unsafe := []string{"\x1b[2J", "\x1b]", "\x07", "\u009b", "\u202e", "s3cret"}

	// script gives the command a terminal.
	onTerminal := func(options ...string) reply {
		cmd := command(t, append(options, "TERM=xterm", "-qec", binary+" report --wait 2s "+site.URL, os.DevNull)...)
		if cmd.Path, cmd.Err = exec.LookPath("script"); cmd.Err != nil {
			t.Fatal(cmd.Err)
		}
		return finishReport(t, 1, cmd)
	}
	onTerminal().has("\x1b[1;31m", `\u001b[2J`, "token=[masked]", "dismissed dialog").lacks(unsafe...)
	onTerminal("NO_COLOR=1").lacks("\x1b")

	report := decoded[struct {
		Status   int
		Findings []string
		Failed   []args `json:"failed_resources"`
	}](runReport(t, 1, "--json", "--wait", "2s", site.URL).lacks(unsafe...))
	if report.Status != 200 || len(report.Failed) != 1 || !strings.Contains(strings.Join(report.Findings, ""), "\x1b[2J") {
		t.Errorf("the JSON holds %+v", report)
	}
}

func TestReportServesAFileAndNoMore(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	for name, content := range map[string]string{
		"static/app.js": "window.shared = true", "private.txt": "x", "docs/.env": "x", "docs/data.txt": "x",
		"docs/a page#1.html": `<!doctype html><p>Text</p><script src="../static/app.js"></script><script type=module>
			if (!window.shared) throw new Error("no script")
			for (const path of ["data.txt", ".env", "../private.txt"]) fetch(path)</script>`,
		"well/index.html": "<!doctype html><title>Well</title><p>Text",
	} {
		writeFile(t, filepath.Join(dir, name), content)
	}
	runReport(t, 1, filepath.Join(dir, "docs", "a page#1.html"), "--json").has(`/docs/.env"`, `/private.txt"`).lacks(`data.txt"`, `app.js"`, "no script\"")
	runReport(t, 0, filepath.Join(dir, "well")).has(`200 "Well"`, "No findings")
	runReport(t, 3, dir).has("there is no file", "index.html")
}

func TestReportThatCannotRun(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{"/": "<p>Text"})
	runReport(t, 2).has("takes one URL")
	runReport(t, 2, site.URL, "--viewport", "big").has("1280x720")
	runReport(t, 3, "missing.html").has("there is no file missing.html")
	runReport(t, 3, site.URL, "WEBDRIVER_ALLOW_HOSTS=127.0.0.1:1").has("--allow-hosts")
	runReport(t, 3, site.URL, "FIREFOX_BINARY=/no/such/firefox").has("/no/such/firefox")
	if asked := site.requests(""); len(asked) > 0 {
		t.Errorf("the site was asked for %v", asked)
	}
	runReport(t, 3, closedPort(t)).has("could not be loaded", "refused")
}

func TestReportOnAPageThatFreezes(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{"/": "<p>Text<script>setTimeout(() => { for (;;); }, 500)</script>"})
	runReport(t, 1, site.URL, "--wait", "2s").has(site.URL, "The page is frozen")
}

func TestReportCountsTheFindingsThatItLeavesOut(t *testing.T) {
	t.Parallel()
	site := serve(t, pages{"/": `<p>Text<script>for (const a of "abcde") for (const b of "abcdefghi") console.error("broken " + a + b)</script>`})
	runReport(t, 1, site.URL).has("and 15 more problems", "45 findings")
}
