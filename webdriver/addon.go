package webdriver

import (
	"archive/zip"
	"bytes"
	"context"
	"crypto/rand"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"mcp-server-webdriver/webdriver/bidi"
	"mcp-server-webdriver/webdriver/internal/loading"
)

// The add-on does what BiDi has no command for. It is installed for one request
// and removed again, so that nothing stays behind whatever happens to this process.

//go:embed page/dist/addon.js
var addonSource string

const (
	addonID = "helper@mcp-server-webdriver"

	addonManifest = `{
		"manifest_version": 2, "name": "mcp-server-webdriver", "version": "1.0",
		"browser_specific_settings": {"gecko": {"id": %q}},
		"permissions": ["tabs", "<all_urls>", %q], "background": {"scripts": ["background.js"]}}`

	awaitAddonReply = `title => new Promise(resolve => {
		const root = document.documentElement;
		new MutationObserver(() => resolve(root.dataset.reply)).observe(root, {attributeFilter: ["data-reply"]});
		document.title = title;
	})`
)

// askAddon has the answer put into a blank tab, where no page can read or forge it.
func (b *Browser) askAddon(caller context.Context, permission string, request bidi.Params, result any) (err error) {
	// Once begun, it goes on to its clean-up, even if the caller has given up.
	tidy := context.WithoutCancel(caller)
	ctx, cancel := context.WithTimeoutCause(tidy, loading.AddonTimeout, failure(ErrTimeout, "Timeout after %s: Firefox's add-on did not answer", loading.AddonTimeout))
	defer cancel()
	var mailbox bidi.ContextInfo
	if err := b.Command(ctx, "browsingContext.create", bidi.Params{"type": "tab", "background": true}, &mailbox); err != nil {
		return err
	}
	b.locked(func() { b.hide(mailbox.Context) })
	defer func() {
		err = errors.Join(err, b.Command(tidy, "browsingContext.close", bidi.Params{"context": mailbox.Context}, nil))
		if info := b.Info(); !info.Remote && info.ProfileDir != "" {
			// Firefox makes this empty folder as it removes an add-on.
			_ = os.Remove(filepath.Join(info.ProfileDir, "browser-extension-data", addonID))
		}
	}()
	title := rand.Text()
	request["mailbox"] = title
	archive, err := addonArchive(permission, request)
	if err != nil {
		return err
	}
	// The mailbox opens in the window last used, which may be a private one.
	installation := bidi.Params{"extensionData": bidi.Params{"type": "base64", "value": archive}, "moz:allowPrivateBrowsing": true}
	if err := b.Command(ctx, "webExtension.install", installation, nil); err != nil {
		return err
	}
	defer func() {
		err = errors.Join(err, b.Command(tidy, "webExtension.uninstall", bidi.Params{"extension": addonID}, nil))
	}()
	var evaluated struct{ Result bidi.RemoteValue }
	if err := b.Command(ctx, "script.callFunction", bidi.Params{
		"functionDeclaration": awaitAddonReply, "arguments": []any{bidi.Text(title)}, "target": bidi.Params{"context": mailbox.Context}, "awaitPromise": true,
	}, &evaluated); err != nil {
		return err
	}
	reply := struct {
		Result any
		Error  string
	}{Result: result}
	if err := json.Unmarshal([]byte(evaluated.Result.Text()), &reply); err != nil || reply.Error == "" {
		return err
	}
	return failure(ErrInvalid, "Firefox could not do that").showing(reply.Error)
}

// hide forgets a tab that has just opened, and frees its name.
func (b *Browser) hide(context string) {
	if frame := b.frames[context]; frame != nil {
		if frame.tab.name == tabName(b.tabCount) {
			b.tabCount--
		}
		frame.remove()
	}
}

func addonArchive(permission string, request bidi.Params) ([]byte, error) {
	literal, err := json.Marshal(request)
	if err != nil {
		return nil, err
	}
	var archive bytes.Buffer
	files := zip.NewWriter(&archive)
	for name, content := range map[string]string{
		"manifest.json": fmt.Sprintf(addonManifest, addonID, permission),
		"background.js": fmt.Sprintf("%s\nexported.answer(%s)", addonSource, literal),
	} {
		file, err := files.Create(name)
		if err == nil {
			_, err = file.Write([]byte(content))
		}
		if err != nil {
			return nil, err
		}
	}
	err = files.Close()
	return archive.Bytes(), err
}
