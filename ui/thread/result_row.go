package thread

import (
	"cmp"
	"errors"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/prose"
	"omacrew/ui/prose/marks"
	"omacrew/ui/review"
	"omacrew/ui/thread/wording"
	"omacrew/ui/view"
)

// resultRow is the card for a Worker's result: how it ended, what it cost and said, and the way to its Thread and work.
type resultRow struct {
	baseRow
	Root, Body           *gtk.Box
	Icon                 *gtk.Image
	Sender, Status, Task *gtk.Label
	Open                 *gtk.Button

	factory *rowFactory
	task    *marks.Label
	prose   *prose.View
	apart   *review.ApartBar
	loader  *view.Loader[store.Worker]
	result  wording.Result
	// worker is the zero value until it has been read, and if it has been deleted.
	worker store.Worker
}

func (f *rowFactory) newResultRow() row {
	r := &resultRow{factory: f, prose: f.prose.NewPart(), apart: f.reviewing.newApartBar()}
	view.Build(uiFiles, "entry-result.ui", r)
	r.widget, r.task = &r.Root.Widget, marks.NewLabel(r.Task)
	r.Body.Append(r.prose.Root)
	r.Root.Append(r.apart.Root)
	r.Open.ConnectClicked(func() { f.reviewing.open(r.worker.Bot, r.worker.Thread) })
	r.loader = view.NewLoader(f.views, r.prepare, func(worker store.Worker, err error) {
		if errors.Is(err, store.ErrNotFound) || !view.Failed(r.Root, err) {
			r.showWorker(worker)
		}
	})
	return r
}

func (r *resultRow) prepare() func() (store.Worker, error) {
	id, database := r.shown.SenderThread, r.factory.services.Store
	return func() (store.Worker, error) {
		thread, err := database.Thread(id)
		if err != nil {
			return store.Worker{}, err
		}
		worker, _, err := database.AsWorker(thread.Bot)
		return worker, err
	}
}

func (r *resultRow) show(entry store.Entry) {
	first := r.shown.ID == 0
	r.shown, r.shown.Text = entry, ""
	r.loader.Load()
	if !first { // a Message never changes
		return
	}
	r.result = wording.ResultOf(entry.Text)
	view.SetText(r.Sender, senderOf(entry))
	r.Open.SetTooltipText(view.Plain(i18n.Sprintf("Open %s", entry.SenderName)))
	r.task.SetText(r.result.Task)
	r.prose.Folders = r.factory.foldersOf(entry)
	r.restyle()
	r.showWorker(store.Worker{})
	r.apart.Show(entry.SenderThread)
}

func (r *resultRow) showWorker(worker store.Worker) {
	r.worker = worker
	icon, style, state := "object-select-symbolic", "dimmed", ""
	switch cmp.Or(r.result.State, worker.State) {
	case store.WorkerDone:
		style, state = "success", i18n.T("Finished")
	case store.WorkerFailed:
		icon, style, state = "dialog-warning-symbolic", "error", i18n.T("Failed")
	case store.WorkerStopped:
		icon, state = "process-stop-symbolic", i18n.T("Stopped")
	case store.WorkerWorking:
	}
	r.Icon.SetFromIconName(icon)
	r.Icon.SetCSSClasses([]string{style})
	r.Status.SetText(view.Dotted(state, worker.Brief(), view.Clock(r.shown.Created.Local())))
	r.Open.SetVisible(worker.Thread != "")
}

func (r *resultRow) restyle() {
	r.prose.Clear()
	r.prose.Append(view.Clip(r.result.Words))
}

func (r *resultRow) pieces() []marks.Piece {
	return append([]marks.Piece{{Label: r.task}}, r.prose.Pieces()...)
}

func (r *resultRow) reset() {
	r.loader.Cancel()
	r.result = wording.Result{}
	r.prose.Clear()
	r.apart.Show("")
}
