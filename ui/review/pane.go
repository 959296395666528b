// Package review shows what Bots have changed: the card that ends a Turn, the bar of a Thread that works apart, and the
// pane with each file's diff.
package review

import (
	"context"
	"embed"
	"slices"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gio/v2"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/workspace/changes"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/store/bus"
	"omacrew/ui/adw"
	"omacrew/ui/decide"
	"omacrew/ui/diffview"
	"omacrew/ui/launcher"
	"omacrew/ui/view"
)

//go:embed *.ui
var uiFiles embed.FS

// Events is what a Pane tells of.
type Events struct {
	// Commented is given a paragraph for the Thread's draft. Finished asks for that draft to be shown.
	Commented func(paragraph string)
	Finished  func()
}

// Pane reviews one Thread's changes at a time, over its window.
type Pane struct {
	Dialog                 adw.Dialog
	Toasts                 adw.ToastOverlay
	Wide                   adw.Breakpoint
	Scope                  *gtk.DropDown
	Remarks                adw.Banner
	Pages                  *gtk.Stack
	Empty                  adw.StatusPage
	Split                  adw.OverlaySplitView
	Tree                   *gtk.ListView
	FileBin                adw.Bin
	Summary                *gtk.Label
	Undo, Redo, Send       *gtk.Button
	Commit, Merge, Discard *gtk.Button

	views    *view.Context
	services Services
	dialogs  decide.Dialogs
	tree     *tree
	file     *fileView
	comments *comments
	cancel   context.CancelFunc

	// scopes is empty while the Pane is closed, and scope is the one that is chosen.
	scopes []changes.Scope
	scope  changes.Scope
	review changes.Review
	// wantsFocus means that the next file to be shown gets the keyboard.
	wantsFocus bool
}

// NewPane returns one that is closed.
func NewPane(views *view.Context, services Services, events Events) *Pane {
	p := &Pane{views: views, services: services, cancel: func() {}}
	view.Build(uiFiles, "review.ui", p)
	view.ToastsIn(p.Dialog, p.Toasts.AddToast)
	p.dialogs = decide.Dialogs{Views: views, Services: services.Decide, Parent: p.Dialog}
	p.file = newFileView(
		views,
		services,
		diffview.Events{Activated: p.comment, UndoHunk: p.undoHunk},
	)
	p.FileBin.SetChild(p.file.Root)
	p.tree = newTree(p.Tree, p.showFile, p.enterFile)
	p.comments = newComments(p.file, func(paragraph string) {
		events.Commented(paragraph)
		p.showButtons()
	})
	p.addActions()

	p.Undo.ConnectClicked(func() { p.dialogs.Undo(changes.Request{Work: p.scope.Work}) })
	p.Redo.ConnectClicked(func() { p.dialogs.Undo(changes.Request{Work: p.scope.Work, Redo: true}) })
	p.Commit.ConnectClicked(func() { p.dialogs.Commit(p.scope.Thread) })
	p.Merge.ConnectClicked(func() { p.dialogs.Merge(p.scope.Thread) })
	p.Discard.ConnectClicked(func() { p.dialogs.Discard(p.scope.Thread) })
	p.Send.ConnectClicked(func() {
		p.Dialog.Close()
		events.Finished()
	})
	p.Scope.NotifyProperty("selected", func() {
		if chosen := p.Scope.Selected(); chosen < uint(len(p.scopes)) {
			p.scope, p.file.isRead = p.scopes[chosen], false
			p.showLoading()
			p.load()
		}
	})
	p.Wide.ConnectApply(func() { p.file.lines.SetSideBySide(true) })
	p.Wide.ConnectUnapply(func() { p.file.lines.SetSideBySide(false) })
	p.Dialog.ConnectClosed(p.clear)
	views.Watch(func(change bus.Event) {
		if change.Concerns(bus.FilesChanged) && len(p.scopes) > 0 {
			p.load()
		}
	})
	return p
}

func (p *Pane) addActions() {
	actions := gio.NewSimpleActionGroup()
	view.Action(actions, "next-file", func() { p.wantsFocus = p.tree.step(1) })
	view.Action(actions, "previous-file", func() { p.wantsFocus = p.tree.step(-1) })
	for name, act := range map[string]func(){
		"next-hunk":     func() { p.file.lines.StepHunk(1) },
		"previous-hunk": func() { p.file.lines.StepHunk(-1) },
		"comment":       p.comment,
		"copy":          p.file.copy,
		"edit":          p.edit,
		"undo-hunk":     func() { p.undoHunk(p.file.lines.Hunk()) },
		"undo-file":     func() { p.undoFile(changes.Request{}) },
		"redo-file":     func() { p.undoFile(changes.Request{Redo: true}) },
	} {
		view.Action(actions, name, func() {
			if p.file.isRead {
				act()
			}
		})
	}
	p.Toasts.InsertActionGroup("review", actions) // not the dialog, whose sub-pages they must not act in
}

// Present opens the Pane. With snapshots and no Turn, it shows the latest Turn that has changed files.
func (p *Pane) Present(parent gtk.Widgetter, wanted changes.Scope) {
	p.clear()
	p.scope, p.wantsFocus = wanted, true
	p.dialogs.Beneath = parent
	p.showLoading()
	p.Dialog.Present(parent)
	read := func(ctx context.Context) ([]changes.Scope, error) {
		return p.services.Reviews.Scopes(ctx, wanted.Thread, wanted.Turn)
	}
	p.cancel = view.Async(p.views, read, func(scopes []changes.Scope, err error) {
		if err != nil {
			p.show(changes.Review{}, err)
			return
		}
		chosen := 0
		if wanted.Against != changes.Snapshots { // of which a Thread has one at most, as the last
			chosen = len(scopes) - 1
		}
		p.Scope.SetModel(gtk.NewStringList(view.Each(scopes, nameOf)))
		p.Scope.SetSelected(uint(chosen))
		p.scopes, p.scope = scopes, scopes[chosen]
		p.load()
	})
}

func (p *Pane) showLoading() {
	p.file.cancel()
	p.review = changes.Review{}
	p.Pages.SetVisibleChildName("loading")
	p.showButtons()
}

func nameOf(scope changes.Scope) string {
	switch {
	case scope.Against == changes.LastCommit:
		return i18n.T("Uncommitted")
	case scope.Against == changes.Fork:
		return i18n.T("To Merge")
	case scope.Turn != 0:
		return i18n.T("This Turn")
	}
	return i18n.T("Whole Thread")
}

func (p *Pane) clear() {
	p.cancel()
	p.comments.add()
	p.file.CommentBar.SetVisible(false)
	p.scopes, p.review = nil, changes.Review{}
	p.tree.show(nil, "")
	p.file.clear()
	p.comments.reset()
	p.Remarks.SetRevealed(false)
}

func (p *Pane) load() {
	p.cancel()
	scope := p.scope
	read := func(ctx context.Context) (changes.Review, error) { return p.services.Reviews.Review(ctx, scope) }
	p.cancel = view.Async(p.views, read, p.show)
}

func (p *Pane) show(review changes.Review, err error) {
	p.review = review
	p.Remarks.SetTitle(view.Plain(strings.Join(review.Remarks, " ")))
	p.Remarks.SetRevealed(len(review.Remarks) > 0)
	p.showButtons()
	file := p.tree.show(review.Files, p.file.file.FullPath())
	if file.Path != "" {
		p.Pages.SetVisibleChildName("files")
		p.showFile(file)
		return
	}
	p.file.clear()
	title, icon := i18n.T("No Changes"), "object-select-symbolic"
	summary, details := view.Explain(err)
	if err != nil {
		title, icon = i18n.T("That Did Not Work"), "dialog-warning-symbolic"
	}
	p.Empty.SetTitle(title)
	p.Empty.SetIconName(icon)
	p.Empty.SetDescription(view.Escape(strings.TrimSpace(summary + "\n" + details)))
	p.Pages.SetVisibleChildName("empty")
}

func (p *Pane) showButtons() {
	has := func(against changes.Against) bool {
		return len(p.review.Files) > 0 &&
			slices.ContainsFunc(p.scopes, func(scope changes.Scope) bool { return scope.Against == against })
	}
	p.Summary.SetText("")
	if len(p.review.Files) > 0 {
		p.Summary.SetText(p.review.Summary())
	}
	p.Undo.SetVisible(p.review.CanUndo)
	p.Redo.SetVisible(p.review.CanRedo)
	p.Commit.SetVisible(has(changes.LastCommit))
	p.Merge.SetVisible(has(changes.Fork))
	p.Discard.SetVisible(has(changes.Fork) && p.scope.Against == changes.Fork)
	p.Send.SetVisible(p.comments.count > 0)
	p.Send.SetLabel(i18n.Plural("Send %d Comment…", "Send %d Comments…", p.comments.count))
}

// enterFile gives the keyboard to the file that is selected, now or once it has been read.
func (p *Pane) enterFile() {
	if p.Split.Collapsed() {
		p.Split.SetShowSidebar(false)
	}
	p.wantsFocus = !p.file.isRead
	switch {
	case !p.file.isRead:
	case len(p.file.diff.Lines) > 0:
		p.file.lines.Focus()
	default:
		p.file.Edit.GrabFocus()
	}
}

func (p *Pane) comment() {
	name := p.file.file.Path
	if slices.ContainsFunc(
		p.review.Files,
		func(file store.ChangedFile) bool { return file.Folder != p.file.file.Folder },
	) {
		name = p.file.file.FullPath()
	}
	p.comments.begin(name)
}

func (p *Pane) showFile(file store.ChangedFile) {
	canUndo := p.review.CanUndo && !file.Undone && file.Form != store.UnkeptFile
	p.file.Undo.SetVisible(canUndo)
	p.file.Redo.SetVisible(p.review.CanRedo && file.HasUndo())
	document := diffview.Document{
		CanUndo: canUndo && p.scope.Turn != 0 &&
			changes.HasHunks(file),
		Undone:   file.UndoneHunks,
		Comments: p.comments.on(file),
	}
	p.file.show(p.review.Base, file, document, func() {
		if p.wantsFocus {
			p.enterFile()
		}
	})
}

func (p *Pane) edit() {
	path, line := p.file.file.FullPath(), p.file.line()
	p.views.Do(p.Dialog, func() error { return launcher.EditorAt(path, line) })
}

func (p *Pane) undoHunk(number int) {
	if number != 0 && p.scope.Turn != 0 && changes.HasHunks(p.file.file) {
		p.undoFile(changes.Request{Hunk: number})
	}
}

// undoFile completes a Request for the file that is shown.
func (p *Pane) undoFile(request changes.Request) {
	if p.scope.Against == changes.Snapshots && p.file.isRead {
		request.Work, request.Files = p.scope.Work, []string{p.file.file.FullPath()}
		p.dialogs.Undo(request)
	}
}
