package webdriver

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"mcp-server-webdriver/webdriver/bidi"
)

const patienceForPicker = time.Second

// Upload chooses files in a file input, which may be hidden. The element may
// also be the input's label, or a button that opens the file picker.
func (e *Element) Upload(ctx context.Context, paths ...string) (Outcome, error) {
	files := make([]string, len(paths))
	for i, path := range paths {
		absolute, err := filepath.Abs(path)
		if info, statErr := os.Stat(path); err != nil || statErr != nil || !info.Mode().IsRegular() {
			return Outcome{}, failure(ErrInvalid, "%s is not a file that can be read", path)
		}
		if files[i], err = e.frame.browser().session.SendFile(ctx, absolute); err != nil {
			return Outcome{}, failure(ErrInvalid, "The WebDriver server did not take the file, so it cannot be uploaded there").showing(err.Error())
		}
	}
	return e.frame.tab.act(ctx, func(ctx context.Context, a *action) error {
		input, err := e.fileInput(ctx, a)
		if err != nil {
			return err
		}
		a.acted = true
		params := bidi.Params{"context": input.Context, "element": bidi.SharedReference{SharedID: input.Element.SharedID}, "files": files}
		return e.frame.Command(ctx, "input.setFiles", params, nil)
	})
}

func (e *Element) fileInput(ctx context.Context, a *action) (*bidi.FileDialog, error) {
	var frame *Frame
	var inputs []bidi.RemoteValue
	err := e.retry(ctx, func(int) (err error) {
		frame, inputs, err = e.call(ctx, core.Func("fileInputOf"), &a.target, a.began)
		return err
	})
	if err != nil {
		return nil, err
	}
	if len(inputs) > 0 {
		return &bidi.FileDialog{InContext: bidi.InContext{Context: frame.id}, Element: &inputs[0]}, a.watchTop(ctx, frame)
	}
	if frame.browser().Info().Attached {
		return nil, e.named(failure(ErrInvalid, "is not a file input, and a click would open a file picker on the person's screen. Give the input itself, even a hidden one").showing(a.target))
	}
	a.target, err = e.click(ctx, a, ClickOptions{})
	a.acted = false // nothing is uploaded yet, whatever interrupts
	if err != nil {
		return nil, err
	}
	var picker *bidi.FileDialog
	giveUp := time.Now().Add(patienceForPicker)
	err = frame.browser().await(ctx, func() time.Time {
		if picker = a.fileDialog; picker == nil {
			return giveUp
		}
		return time.Time{}
	})
	if err == nil && (picker == nil || picker.Element == nil) {
		err = e.named(failure(ErrInvalid, "is not a file input, and clicking it opened no file picker").showing(a.target))
	}
	return picker, err
}
