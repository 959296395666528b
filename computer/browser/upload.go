package browser

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"omacrew/computer/browser/dom"
)

// chooserLimit is how long a button is given to ask for a file.
const chooserLimit = 2 * time.Second

var errChooser = errors.New("it opens a file chooser; use upload")

// chooser is a request for files that was kept from opening the native dialog.
type chooser struct {
	session sessionID
	// input is zero when a script asked without one.
	input    dom.ID
	multiple bool
}

type switchParams struct {
	Enabled bool `json:"enabled"`
}

// interceptChoosers keeps a document, and those around it, from opening the native dialog until stop is called.
// The person and the pixel tool need that dialog at all other times.
func (t *Tab) interceptChoosers(ctx context.Context, doc *document) (stop func(), err error) {
	const method = "Page.setInterceptFileChooserDialog"
	t.change(func() { t.state.chooser = nil })
	stop = func() {
		for each := doc; each != nil; each = each.holder.document {
			t.pipe.send(each.session, method, switchParams{false})
		}
	}
	for each := doc; each != nil; each = each.holder.document {
		if err := t.call(ctx, each.session, method, switchParams{true}, nil); err != nil {
			stop()
			return nil, err
		}
	}
	return stop, nil
}

// provoke sends input to a document and waits for what comes of it. It returns the file chooser that would have
// opened, for which it waits up to timeout more.
func (t *Tab) provoke(ctx context.Context, doc *document, timeout time.Duration, input func() error) (*chooser, error) {
	stop, err := t.interceptChoosers(ctx, doc)
	if err != nil {
		return nil, err
	}
	defer stop()
	if err := input(); err != nil {
		return nil, err
	}
	if err := t.settle(ctx, doc); err != nil {
		return nil, err
	}
	err = t.awaitState(ctx, timeout, func(s tabState) bool { return s.chooser != nil || s.blocked() })
	state, _ := t.watch()
	return state.chooser, err
}

func (act *actor) upload(ctx context.Context, h *handle, a Action) error {
	files, err := act.copyFiles(a.Files)
	if err != nil {
		return err
	}
	target := &chooser{session: h.session, input: h.node, multiple: h.kind.Multiple}
	if !h.kind.FileInput {
		target, err = act.clickOn(ctx, h, Action{}, chooserLimit)
		if err != nil {
			return err
		}
	}
	switch {
	case target == nil:
		return errors.New("it was clicked, and opened no file chooser")
	case target.input == 0:
		return errors.New("its file chooser can only be worked on the Screen, with the computer tool")
	case len(files) > 1 && !target.multiple:
		return errors.New("it takes only one file")
	}
	if err := h.tab.call(ctx, target.session, "DOM.setFileInputFiles", struct {
		nodeParams
		Files []string `json:"files"`
	}{nodeParams{target.input}, files}, nil); err != nil && !errors.Is(err, errUnready) {
		return err
	}
	act.batch.note("%v was given %q.", a.target(), a.Files) // a hidden input shows no change
	return h.tab.settle(ctx, h.document)
}

const (
	uploadsName = "Uploads"
	// maxUpload is the largest file, in bytes, that is copied for a page.
	maxUpload = 4 << 30
)

// copyFiles copies files to where Chromium can read them, as it sees no Bot's folders. A page may read them at any later
// time, so they stay until Chromium ends.
func (act *actor) copyFiles(names []string) (copies []string, err error) {
	// That folder cannot be listed, so that another Bot does not find them in a file chooser.
	if err := os.MkdirAll(act.browser.uploads, 0o300); err != nil {
		return nil, err
	}
	for _, path := range names {
		if !filepath.IsAbs(path) {
			path = filepath.Join(act.browser.dir, path)
		}
		copied := filepath.Join(act.browser.uploads, rand.Text(), filepath.Base(path))
		if err := act.copyFile(path, copied); err != nil {
			return nil, err
		}
		copies = append(copies, copied)
	}
	return copies, nil
}

func (act *actor) copyFile(path, to string) error {
	original, info, err := openPlain(act.owner.Open, path)
	if err != nil {
		return err
	}
	defer original.Close()
	switch {
	case info.IsDir():
		return fmt.Errorf("%q is not a plain file", path)
	case info.Size() > maxUpload:
		return fmt.Errorf("%q has more than %d GiB", path, maxUpload>>30)
	}
	if err := os.Mkdir(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	copied, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.CopyN(copied, original, info.Size())
	return errors.Join(err, copied.Close(), os.Chtimes(to, time.Time{}, info.ModTime()))
}
