package browser

import (
	"context"
	"errors"
	"maps"
	"strings"
	"time"

	"omacrew/computer/browser/dom"
	"omacrew/computer/outline"
)

// frameLimit is how long a frame in another process may hold up the view of its page.
const frameLimit = 5 * time.Second

// viewer looks at a Bot's pages, and keeps the references into them.
type viewer struct {
	browser   *Browser
	owner     Owner
	batch     *batch
	tabs      *tabList
	passwords *passwords

	refs      *outline.Refs[element]
	documents map[document]*document
	// pdf is the latest that was read, in pdfDocument.
	pdf         *pdf
	pdfDocument *document
}

// view is one look at a page, through all its frames.
type view struct {
	*dom.Description
	lines outline.Outline
	top   *dom.Document
	// pdf is nil unless the page is one.
	pdf *pdf

	viewer *viewer
	tab    *Tab
	// documents has the load that each frame's snapshot is of.
	documents map[*dom.Document]*document
	// masked are the texts that had a stored password in them.
	masked []string
}

// look views the current tab, and issues references for it. Until an action may have changed the page, it returns the
// same view.
func (w *viewer) look(ctx context.Context) (*view, error) {
	t := w.tabs.current.Tab
	if v := w.batch.view; v != nil && v.tab == t {
		return v, nil
	}
	v := &view{viewer: w, tab: t, documents: map[*dom.Document]*document{}}
	top, err := v.capture(ctx, t.session, element{})
	if err != nil {
		return nil, err
	}
	present := map[*document]bool{}
	for _, doc := range v.documents {
		present[doc] = true
	}
	w.forgetDocuments(func(doc *document) bool { return doc.tab == t && !present[doc] })
	v.top, v.Description = top, dom.Describe(top.Root, v.issue)
	if top.PDF != "" {
		v.pdf = w.pdfOf(ctx, v.documents[top], top.PDF)
		v.Nodes = v.pdf.nodes()
	}
	v.lines = outline.Of(v.Nodes...)
	v.forgetRemoved()
	v.concealPasswords(ctx)
	w.batch.view = v
	return v, nil
}

// forgetRemoved drops the references to what the page no longer has, once there are many. An app that is never left would
// gather them for ever.
func (v *view) forgetRemoved() {
	const spare = 20_000
	if v.viewer.refs.Len() < 2*len(v.lines)+spare {
		return
	}
	present := map[element]bool{}
	for snapshot, doc := range v.documents {
		for id := range snapshot.IDs() {
			present[element{doc, id}] = true
		}
	}
	v.viewer.refs.Forget(func(e element) bool { return e.tab == v.tab && !present[e] })
}

// hasChanged reports whether the outline differs from that of an earlier view. A page that cannot be seen has changed.
func (w *viewer) hasChanged(ctx context.Context, before *view) bool {
	w.batch.view = nil
	if w.tabs.usable() != nil {
		return true
	}
	after, err := w.look(ctx)
	return err != nil || !after.lines.Equal(before.lines)
}

// pdfOf reads each only once.
func (w *viewer) pdfOf(ctx context.Context, doc *document, address string) *pdf {
	if w.pdfDocument != doc || w.pdf.problem != nil {
		w.pdf, w.pdfDocument = w.readPDF(ctx, doc, address), doc
	}
	return w.pdf
}

// text is all that a person could read on the page.
func (v *view) text() string {
	if v.pdf != nil {
		return v.pdf.text()
	}
	return v.top.Root.Text()
}

func (v *view) element(n *dom.Node) element { return element{v.documents[n.Document], n.ID} }

func (v *view) issue(n *dom.Node) string { return v.viewer.refs.Issue(v.element(n)) }

// node finds an element in the view. It fails with errGone.
func (v *view) node(e element) (*dom.Node, error) {
	for snapshot, doc := range v.documents {
		if doc != e.document {
			continue
		}
		if n := snapshot.Find(e.node); n != nil {
			return n, nil
		}
	}
	return nil, errGone
}

// capture takes the snapshot of one process, and then of the frames in it that run in others.
func (v *view) capture(ctx context.Context, session sessionID, holder element) (*dom.Document, error) {
	v.tab.observe(session)
	if err := v.tab.call(ctx, session, "Target.setAutoAttach", attachTo("iframe", false), nil); err != nil {
		return nil, err
	}
	// Loaders come before nodes: if a frame moves on in between, its references are stale and not wrong.
	frames, err := v.tab.frameTree(ctx, session)
	if err != nil {
		return nil, err
	}
	var snapshot dom.Snapshot
	err = v.tab.call(ctx, session, "DOMSnapshot.captureSnapshot", struct {
		Styles []string `json:"computedStyles"`
	}{dom.Styles}, &snapshot)
	if err != nil {
		return nil, err
	}
	v.masked = append(v.masked, snapshot.Replace(v.viewer.passwords.hide)...)
	top := snapshot.Build()
	if top == nil {
		return nil, &refusal{"the page has no document"}
	}
	return top, v.adopt(ctx, session, frames, top, holder)
}

func (v *view) adopt(
	ctx context.Context,
	session sessionID,
	frames frameTree,
	snapshot *dom.Document,
	holder element,
) error {
	frame := frames.find(frameID(snapshot.Frame)).Frame
	v.documents[snapshot] = v.viewer.intern(
		document{tab: v.tab, session: session, frame: frameID(snapshot.Frame), loader: frame.LoaderID, holder: holder},
	)
	if frame.MimeType == pdfType {
		snapshot.PDF = frame.URL
		return nil
	}
	for _, inner := range snapshot.Frames {
		var err error
		if inner.Content != nil {
			err = v.adopt(ctx, session, frames, inner.Content, v.element(inner))
		} else {
			err = v.captureRemote(ctx, inner)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// captureRemote fills in a frame of another process. One that fails does not take its page with it.
func (v *view) captureRemote(ctx context.Context, holder *dom.Node) error {
	e := v.element(holder)
	var described struct{ Node struct{ FrameID frameID } }
	err := v.tab.call(ctx, e.session, "DOM.describeNode", nodeParams{e.node}, &described)
	session := v.tab.remoteSession(described.Node.FrameID)
	if err == nil && session != "" {
		ctx, cancel := context.WithTimeoutCause(ctx, frameLimit, errNoAnswer)
		defer cancel()
		var content *dom.Document
		content, err = v.capture(ctx, session, e)
		if err == nil {
			holder.Hold(content)
		}
	}
	if refused(err) || errors.Is(err, errNoAnswer) {
		return nil
	}
	return err
}

func (t *Tab) remoteSession(frame frameID) sessionID {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.remoteFrames[frame]
}

// intern gives equal documents one address, so that their elements compare equal.
func (w *viewer) intern(doc document) *document {
	if w.documents[doc] == nil {
		w.documents[doc] = &doc
	}
	return w.documents[doc]
}

func (w *viewer) forgetDocuments(gone func(*document) bool) {
	maps.DeleteFunc(w.documents, func(_ document, doc *document) bool { return gone(doc) })
	w.refs.Forget(func(e element) bool { return gone(e.document) })
}

// linesOf outlines the current tab, or an element of it if one is given. A heading has its section with it.
func (w *viewer) linesOf(ctx context.Context, h *handle) (outline.Outline, error) {
	if h == nil {
		v, err := w.look(ctx)
		if err != nil {
			return nil, err
		}
		return v.lines, nil
	}
	v, n, err := w.nodeOf(ctx, h)
	if err != nil {
		return nil, err
	}
	var nodes []outline.Node
	for _, part := range n.Section() {
		nodes = append(nodes, dom.Describe(part, v.issue).Nodes...)
	}
	return outline.Of(nodes...), nil
}

// textOf is that of the current tab, or of an element of it if one is given.
func (w *viewer) textOf(ctx context.Context, h *handle) (string, error) {
	if h == nil {
		v, err := w.look(ctx)
		if err != nil {
			return "", err
		}
		return v.text(), nil
	}
	isEditor := h.isEditor(ctx)
	if isEditor {
		if text, err := h.editorText(ctx); !errors.Is(err, errNotCopied) {
			w.batch.note("The editor's cursor is now at its end.")
			return text, err
		}
	}
	_, n, err := w.nodeOf(ctx, h)
	if err != nil {
		return "", err
	}
	if isEditor {
		w.batch.note("This editor does not give its text, so this is what is drawn around it.")
		return n.Drawing().Text(), nil
	}
	if value := n.Value(); value != "" {
		return value, nil
	}
	var parts []string
	for _, part := range n.Section() {
		if text := part.Text(); strings.TrimSpace(text) != "" {
			parts = append(parts, text)
		}
	}
	return strings.Join(parts, "\n"), nil
}
