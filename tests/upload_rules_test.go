//go:build integration

package tests

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestOnlyTheProjectsAndTheAgentsFilesAreUploaded(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{"--shared=false", "--shared"} {
		t.Run(mode, func(t *testing.T) {
			cmd := command(t, newSharedHome(t).options(writable, mode, "--toolset", "full")...)
			earlier := writeFile(t, filepath.Join(cmd.Dir, "tmp", "earlier.json"), `{"cookies": [], "origins": []}`)
			writeFile(t, filepath.Join(cmd.Dir, "assets", "logo.svg"), "<svg/>")
			time.Sleep(50 * time.Millisecond) // file times are coarse
			s := connect(t, cmd)
			defer s.close()
			fresh := s.scratchFile("fresh.csv", "a,b") // before any call has started a daemon
			s.ok("browser_open", args{"url": serve(t, pages{"/": "<input type=file>"}).URL})
			upload := func(path string) args { return args{"selector": "input", "path": path} }

			s.fails("browser_upload_file", upload(earlier)).has("before this server started", "--allow-dir")
			s.fails("browser_load_state", args{"name": earlier}).has("before this server started")
			for _, name := range []string{"id_rsa", "prod.env", "terraform.tfstate"} {
				s.fails("browser_upload_file", upload(writeFile(t, filepath.Join(s.dir, name), "x"))).has("its name", "--allow-dir")
			}
			login := writeFile(t, filepath.Join(s.dir, "admin.json"), `{"cookies": [], "origins": []}`)
			s.fails("browser_upload_file", upload(login)).has("it holds", "--allow-dir")
			s.expect("document.querySelector('input').files.length", "0")

			s.ok("browser_upload_file", upload("assets/logo.svg"))
			s.ok("browser_upload_file", upload(fresh))
			if err := os.WriteFile(earlier, []byte("rewritten"), 0o600); err != nil {
				t.Fatal(err)
			}
			s.ok("browser_upload_file", upload(earlier))
		})
	}
}
