package policy

import (
	"os"
	"strings"
	"testing"
	"time"
)

func expectUpload(t *testing.T, p *Policy, want string, paths ...string) {
	t.Helper()
	for _, path := range paths {
		if _, err := p.CheckUpload(path); ruleOf(err) != want {
			t.Errorf("%s: got %v, want %q", path, err, want)
		}
	}
}

func TestKeysCredentialsAndStateNeedAllowDir(t *testing.T) {
	root := makeTree(t)
	body := strings.Repeat("AbC1", 16)
	files := map[string]map[string]string{
		ruleSecretName: {
			"id_rsa": "", "id_ed25519_work.bak": "", "PROD.env": "", "terraform.tfstate": "", "terraform.tfstate.backup": "",
			"master.key": "0f", "site.p12": "", "app-secrets.yaml": "", "credentials": "",
		},
		ruleSecretContent: {
			"deploy":       "-----BEGIN OPENSSH PRIVATE KEY-----\n" + body,
			"locked.pem":   "-----BEGIN RSA PRIVATE KEY-----\nProc-Type: 4,ENCRYPTED\n\n" + body,
			"account.json": `{"private_key": "-----BEGIN PRIVATE KEY-----\n` + body + `"}`,
			"aws.txt":      "[default]\naws_secret_access_key = " + body,
			"state.json":   `{"version": 4, "terraform_version": "1.9.0", "serial": 1, "lineage": "a", "outputs": {}}`,
			"settings":     "# live\nPORT=80\n\nexport DB_PASSWORD='hunter2hunter2'\n",
			"auth.json":    `{"cookies": [{"name": "a"}], "origins": []}`,
		},
		"": {
			"id_rsa.pub": "ssh-rsa " + body, "cert.pem": "-----BEGIN CERTIFICATE-----\n" + body, "talk.key": "PK\x03\x04",
			"README.md": "Keys start with `-----BEGIN PRIVATE KEY-----`. Set\nAPI_KEY=your-key-here", "env.example": "API_KEY=\nTOKEN=<your token>",
			"secret-santa.csv": "a,b", "environment.ts": "", "credentials.png": "", "recipes.json": `{"cookies": ["oat"]}`,
		},
	}
	strict, allowing := newPolicy(t, Config{}), newPolicy(t, Config{AllowDirs: []string{root + "/work"}})
	for want, contents := range files {
		for name, content := range contents {
			must(t, os.WriteFile(name, []byte(content), 0o600))
			expectUpload(t, strict, want, name)
			expectUpload(t, allowing, "", name)
		}
	}
	must(t, os.Symlink("id_rsa", "holiday.txt"))
	expectUpload(t, strict, ruleSecretName, "holiday.txt")
}

func TestOtherProgramsFilesNeedAllowDir(t *testing.T) {
	root := makeTree(t, "tmp/project/logo.png", "tmp/server.log")
	must(t, os.Link(root+"/home/notes.txt", "linked.txt"))
	log, err := os.OpenFile(root+"/tmp/server.log", os.O_WRONLY, 0)
	must(t, err)
	defer log.Close()
	p := newPolicy(t, Config{})
	earlier, later := p.ForClient("", "", time.Now().Add(-time.Hour)), p.ForClient("", "", time.Now().Add(time.Hour))
	scratch := root + "/tmp/scratch.txt"
	must(t, os.Chtimes(scratch, time.Time{}, time.Unix(1, 0))) // as when it is unpacked

	expectUpload(t, earlier, "", scratch)
	expectUpload(t, earlier, ruleHardLink, "linked.txt")
	expectUpload(t, earlier, ruleInUse, log.Name())
	expectUpload(t, later, ruleOldFile, scratch, root+"/tmp/project/logo.png")
	expectUpload(t, later, "", "photo.png")
	t.Chdir(root + "/tmp/project")
	expectUpload(t, later, "", "logo.png")
	t.Chdir(root + "/tmp")
	expectUpload(t, later, ruleOldFile, "scratch.txt")
	expectUpload(t, newPolicy(t, Config{AllowDirs: []string{root + "/tmp"}}).ForClient("", "", later.started), "", scratch, log.Name())
}

func TestOtherUsersFilesNeedAllowDir(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root can give a file away")
	}
	root := makeTree(t)
	p := newPolicy(t, Config{}).ForClient("", "", time.Now().Add(-time.Hour))
	for _, path := range []string{"photo.png", root + "/tmp/scratch.txt", root + "/tmp"} {
		must(t, os.Chown(path, 4321, -1))
	}
	expectUpload(t, p, ruleOtherUser, "photo.png", root+"/tmp/scratch.txt")
	must(t, os.Chown(".", 4321, -1))
	expectUpload(t, p, "", "photo.png")
}
