//go:build integration

package manual

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

// awkward holds what roff and each shell would take for their own syntax.
const awkward = `.the user's "dir" [a:b] $(exit 1) C:\fB\ é`

func sample() (Command, []Command) {
	root, paint := pflag.NewFlagSet("", 0), pflag.NewFlagSet("", 0)
	root.StringP("profile", "P", "main", "use `NAME`")
	root.Bool("headed", false, awkward)
	root.Bool("secret", false, "")
	root.Lookup("secret").Hidden = true
	paint.String("colour", "", "paint in `COLOUR`")
	SetChoices(paint.Lookup("colour"), "red", "green")
	return Command{"my-tool", "[flags]", "do things", root},
		[]Command{{"paint", "[flags] WALL", awkward, paint}, {"plain", "", "has no flags", nil}}
}

func output(t *testing.T, dir, stdin, name string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), name, args...)
	cmd.Dir, cmd.Stdin = dir, strings.NewReader(stdin)
	cmd.Env = append(os.Environ(), "HOME="+dir, "LC_ALL=C.UTF-8", "MANWIDTH=200")
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil || stderr.Len() > 0 {
		t.Fatalf("%s: %v\n%s", name, err, stderr.String())
	}
	return string(out)
}

func TestManPageRenders(t *testing.T) {
	root, subcommands := sample()
	var page strings.Builder
	if err := Man(&page, "1.2.3", root, subcommands, []Variable{{"MY_HOME", "where things are"}}); err != nil {
		t.Fatal(err)
	}
	text := strings.Join(strings.Fields(output(t, t.TempDir(), page.String(), "man", "--warnings", "-l", "-")), " ")
	for _, want := range []string{
		"my-tool - do things", "my-tool paint [flags] WALL", "-P, --profile NAME use NAME (default: main)",
		"--headed " + awkward, "--colour COLOUR", "MY_HOME where things are", "my-tool 1.2.3",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is missing from:\n%s", want, text)
		}
	}
	if strings.Contains(text, "secret") {
		t.Error("a hidden flag is documented")
	}
}

// completers print what each shell offers for the line in their first argument.
var completers = map[string]string{
	"bash": `source _my-tool
		read -ra COMP_WORDS <<<"$1"
		COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
		_my-tool my-tool "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
		echo "${COMPREPLY[@]}"`,
	"fish": `source _my-tool; complete -C $argv[2] | string split -f1 \t`,
	// Zsh completes only in its line editor, which needs a terminal.
	"zsh": `zmodload zsh/zpty
		zpty shell zsh -fi
		zpty -w shell 'fpath=($PWD $fpath); autoload compinit; compinit -uD; show() { print -r "<""<$BUFFER>"">"; exit }; zle -N show; bindkey "^B" show; echo RE""ADY'
		zpty -r shell seen '*READY*'
		zpty -wn shell "$1"$'\t\C-b'
		zpty -r shell seen '*<<*>>*'
		print -r -- ${${=${${seen##*<<}%%>>*}}[-1]%=}`,
}

func TestShellsComplete(t *testing.T) {
	root, subcommands := sample()
	for shell, completer := range completers {
		t.Run(shell, func(t *testing.T) {
			var script strings.Builder
			if err := Completion(&script, shell, root, subcommands); err != nil {
				t.Fatal(err)
			}
			dir := t.TempDir()
			if err := os.WriteFile(filepath.Join(dir, "_my-tool"), []byte(script.String()), 0o644); err != nil {
				t.Fatal(err)
			}
			for line, want := range map[string]string{
				"my-tool pa":               "paint",
				"my-tool --he":             "--headed",
				"my-tool -P x --he":        "--headed",
				"my-tool paint --co":       "--colour",
				"my-tool paint --colour g": "green",
			} {
				if got := strings.TrimSpace(output(t, dir, "", shell, "-c", completer, shell, line)); got != want {
					t.Errorf("%s: got %q, want %q", line, got, want)
				}
			}
		})
	}
}
