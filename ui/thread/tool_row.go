package thread

import (
	"strconv"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/prose/marks"
	"omacrew/ui/thread/wording"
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

	factory       *rowFactory
	name, subject *marks.Label
	// replay, progress and plan are made when they are first needed. The row has a body only while it is open.
	replay   *replayButton
	progress *toolProgress
	plan     *checklist
	body     *toolBody

	// folder is the Thread's.
	folder      string
	dealings    wording.Dealings
	currentPlan bool
	placed      groupPlace
}

// groupPlace is where a call stands in a run of them.
type groupPlace struct {
	first, last, folded bool
	// foldable is how many calls of the run can be folded away.
	foldable int
}

func (f *rowFactory) newToolRow() row {
	r := &toolRow{factory: f}
	view.Build(uiFiles, "entry-tool.ui", r)
	r.widget, r.name, r.subject = r.Root, marks.NewLabel(r.Name), marks.NewLabel(r.Subject)
	f.onUnfold(r.Toggle, r.updateFolds)
	f.onUnfold(r.Group, f.regroup)
	return r
}

// headOf is [wording.Call] with a path as seen from the Thread's folder, or else from home.
func headOf(entry store.Entry, folder string) wording.Line {
	line := wording.Call(entry)
	if line.IsCode || !strings.HasPrefix(line.Detail, "/") {
		return line
	}
	below, isInside := strings.CutPrefix(line.Detail+"/", folder+"/")
	if isInside && folder != "" {
		line.Detail = strings.TrimSuffix(below, "/")
	} else {
		line.Detail = view.ShortPath(line.Detail)
	}
	return line
}

func (r *toolRow) show(entry store.Entry) {
	r.shown = entry
	r.showHead()
	view.SetText(r.Added, signed("+", entry.Added))
	view.SetText(r.Removed, signed("−", entry.Removed))
	r.showState()
	r.updateFolds()
}

func (r *toolRow) setFolder(folder string) {
	if folder != r.folder {
		r.folder = folder
		r.showHead()
	}
}

func (r *toolRow) showHead() {
	entry := r.shown
	if r.dealings.Refused && entry.State == store.EntryFailed { // it never ran
		entry.State = store.EntryCutOff
	}
	line := headOf(entry, r.folder)
	r.name.SetText(line.Title)
	r.subject.SetText(line.Detail)
	r.Subject.SetVisible(true) // it fills the row
	view.SetClass(r.Subject, "tool-code", line.IsCode)
	view.SetClass(r.Subject, "dimmed", line.Title != "")
	view.SetName(r.Toggle, line.String())
}

func signed(sign string, lines int) string {
	if lines == 0 {
		return ""
	}
	return sign + strconv.Itoa(lines)
}

func (r *toolRow) setDealings(dealings wording.Dealings) {
	changed := dealings.Waiting != r.dealings.Waiting || len(dealings.Notes) != len(r.dealings.Notes)
	r.dealings = dealings
	if changed {
		r.showHead()
		r.showState()
		r.updateFolds()
	}
}

func (r *toolRow) showState() {
	entry, dealings := r.shown, r.dealings
	began := max(entry.Created, dealings.Decided).Local() // the person's time is not the call's
	running := entry.State == store.EntryOpen && !dealings.Waiting
	icon, style, status := "object-select-symbolic", "dimmed", ""
	switch {
	case dealings.Waiting:
		icon, style, status = "dialog-question-symbolic", "accent", i18n.T("Waiting for you")
	case running:
		icon, style, status = "content-loading-symbolic", "accent", runningFor(began)
	case dealings.Refused:
		icon, status = "action-unavailable-symbolic", dealings.Verdict
	case entry.State == store.EntryFailed:
		icon, style, status = "dialog-warning-symbolic", "error", i18n.T("Failed")
	case entry.State == store.EntryCutOff:
		icon, status = "process-stop-symbolic", i18n.T("Interrupted")
	default:
		status = view.Dotted(dealings.Verdict, wording.Duration(entry.Ended.Local().Sub(began)))
	}
	r.Icon.SetFromIconName(icon)
	r.Icon.SetCSSClasses([]string{style})
	view.SetText(r.Time, status)
	view.SetClass(r.Time, "dimmed", !dealings.Waiting)
	view.SetClass(r.Time, "accent", dealings.Waiting)

	if running && r.progress == nil {
		r.progress = newToolProgress(r.factory, r.Root, r.Time)
		r.Call.InsertChildAfter(r.progress.line, r.Head)
	}
	if running {
		r.progress.follow(entry, began)
	} else if r.progress != nil {
		r.progress.stop()
	}
}

func (r *toolRow) place(at groupPlace) {
	r.offerReplay(r.shown.HasFrames && !at.folded)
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

func (r *toolRow) offerReplay(offered bool) {
	if offered && r.replay == nil {
		r.replay = newReplayButton(r.factory)
		r.Head.Append(r.replay.Root)
	}
	if offered {
		r.replay.show(r.shown)
	} else if r.replay != nil {
		r.replay.clear()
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

	if open && r.body == nil {
		r.body = r.factory.bodies.Get()
		r.Call.Append(r.body.Root)
	}
	if open {
		r.body.open(r.shown, r.dealings.Notes)
	} else if r.body != nil {
		r.body.close()
		r.Call.Remove(r.body.Root)
		r.factory.bodies.Put(r.body)
		r.body = nil
	}
}

func (r *toolRow) pieces() []marks.Piece {
	pieces := []marks.Piece{{Label: r.name}, {Label: r.subject, Gap: " "}}
	if r.body != nil {
		pieces = append(pieces, r.body.pieces...)
	}
	return pieces
}

func (r *toolRow) reset() {
	r.Toggle.SetActive(false)
	r.Group.SetActive(false)
	r.setCurrentPlan(false)
	r.offerReplay(false)
	r.dealings = wording.Dealings{}
	if r.progress != nil {
		r.progress.stop()
	}
}
