package thread

import (
	"bytes"
	"encoding/json"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/diamondburned/gotk4/pkg/glib/v2"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/diffview"
	"omacrew/ui/files"
	"omacrew/ui/view"
)

// toolRow is a card for a tool call. Its arguments, output and pictures are read only while it is open.
type toolRow struct {
	baseRow
	Root                *gtk.Widget
	Group, Toggle       *gtk.ToggleButton
	GroupLabel          *gtk.Label
	Icon                *gtk.Image
	Name, Subject, Time *gtk.Label
	Added, Removed      *gtk.Label
	Call, Head          *gtk.Box

	factory *rowFactory
	// replay, plan and body are made when they are first needed.
	replay      *gtk.Button
	plan        *checklist
	body        *toolBody
	currentPlan bool
	placed      groupPlace
}

// groupPlace is where a call stands in a run of them.
type groupPlace struct {
	first, last, folded bool
	// foldable is how many calls of the run can be folded away.
	foldable int
}

type toolBody struct {
	Root              *gtk.Box
	Arguments, Output *gtk.Label

	diff   *diffview.Excerpt
	files  *files.Strip
	loader *view.Loader[store.Body]
}

func (f *rowFactory) newToolRow() row {
	r := &toolRow{factory: f}
	view.Build(uiFiles, "entry-tool.ui", r)
	r.widget = r.Root
	f.onUnfold(r.Toggle, r.updateFolds)
	f.onUnfold(r.Group, f.regroup)
	return r
}

func (r *toolRow) show(entry store.Entry) {
	r.shown = entry
	icon, style, status := "object-select-symbolic", "dimmed", duration(entry)
	switch entry.State {
	case store.EntryOpen:
		icon, style, status = "content-loading-symbolic", "accent", i18n.T("Running")
	case store.EntryFailed:
		icon, style, status = "dialog-warning-symbolic", "error", i18n.T("Failed")
	case store.EntryCutOff:
		icon, status = "process-stop-symbolic", i18n.T("Interrupted")
	case store.EntryDone:
	}
	r.Icon.SetFromIconName(icon)
	r.Icon.SetCSSClasses([]string{style})
	view.SetText(r.Name, entry.Text)
	r.Subject.SetText(view.Plain(entry.Subject))
	view.SetText(r.Time, status)
	view.SetText(r.Added, signed("+", entry.Added))
	view.SetText(r.Removed, signed("−", entry.Removed))
	view.SetName(r.Toggle, strings.TrimSpace(entry.Text+" "+entry.Subject))
	r.offerReplay()
	r.updateFolds()
}

func (r *toolRow) offerReplay() {
	if r.replay == nil && r.shown.HasFrames {
		r.replay = gtk.NewButtonFromIconName("camera-video-symbolic")
		r.replay.SetTooltipText(i18n.T("Replay"))
		r.replay.SetCSSClasses([]string{"flat", "fold", "replay"})
		r.replay.ConnectClicked(func() { r.replay.ActivateAction("thread.replay", glib.NewVariantInt64(r.shown.ID)) })
		r.Head.Append(r.replay)
	}
	if r.replay != nil {
		r.replay.SetVisible(r.shown.HasFrames)
	}
}

func signed(sign string, lines int) string {
	if lines == 0 {
		return ""
	}
	return sign + strconv.Itoa(lines)
}

func (r *toolRow) place(at groupPlace) {
	if at == r.placed {
		return
	}
	r.placed = at
	view.SetClass(r.Root, "first", at.first)
	view.SetClass(r.Root, "last", at.last)
	r.Call.SetVisible(!at.folded)
	r.Group.SetVisible(at.first && at.foldable > 0)
	if at.first {
		label := i18n.Plural("%d more tool call", "%d more tool calls", at.foldable)
		r.GroupLabel.SetText(label)
		view.SetName(r.Group, label)
	}
}

func (r *toolRow) setCurrentPlan(current bool) {
	if current != r.currentPlan {
		r.currentPlan = current
		r.updateFolds()
	}
}

func (r *toolRow) updateFolds() {
	open := r.Toggle.Active()
	var steps []store.Step
	if open || r.currentPlan {
		steps = r.shown.Plan
	}
	if r.plan == nil && len(steps) > 0 {
		r.plan = newChecklist()
		r.Call.InsertChildAfter(r.plan.root, r.Head)
	}
	if r.plan != nil {
		r.plan.show(steps)
	}

	switch {
	case open && r.body == nil:
		r.buildBody()
		fallthrough
	case open:
		r.body.loader.Load()
	case r.body != nil:
		r.body.loader.Cancel()
		r.body.show(store.Body{}, "", nil)
		r.body.Root.SetVisible(false)
	}
}

func (r *toolRow) buildBody() {
	views := r.factory.views
	r.body = &toolBody{files: files.NewStrip(views, 220, nil), diff: diffview.NewExcerpt()}
	view.Build(uiFiles, "entry-tool-body.ui", r.body)
	r.body.Root.Prepend(r.body.diff.Root)
	r.body.Root.Append(r.body.files.Root)
	r.Call.Append(r.body.Root)
	r.body.loader = view.NewLoader(views, func() func() (store.Body, error) {
		id := r.shown.ID
		return func() (store.Body, error) {
			body, err := r.factory.entries.Body(id)
			if body.Diff != "" { // which says all that the arguments do
				return store.Body{Diff: body.Diff}, err
			}
			return store.Body{
				Arguments: view.Clip(indent(body.Arguments)),
				Details:   view.Clip(strings.TrimRight(body.Details, "\n")),
			}, err
		}
	}, func(body store.Body, err error) {
		attachments := r.shown.Attachments
		file := r.shown.File
		if file != "" {
			attachments = []store.Attachment{{Name: filepath.Base(file), Path: file}}
		}
		if !r.body.Root.Visible() {
			r.factory.unfolded() // only now does the row grow
		}
		r.body.show(body, file, attachments)
		r.body.Root.SetVisible(!view.Failed(r.Root, err))
	})
}

func (b *toolBody) show(body store.Body, file string, attachments []store.Attachment) {
	b.diff.Show(body.Diff, file)
	view.SetText(b.Arguments, body.Arguments)
	view.SetText(b.Output, body.Details)
	b.files.Show(attachments)
}

func indent(arguments string) string {
	var indented bytes.Buffer
	if json.Indent(&indented, []byte(arguments), "", "  ") != nil {
		return arguments
	}
	return indented.String()
}

func (r *toolRow) reset() {
	r.Toggle.SetActive(false)
	r.Group.SetActive(false)
	r.setCurrentPlan(false)
}
