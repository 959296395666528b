// Package course lets the person change a Thread's course: edit, retry or fork from a Message, or go on in a terminal.
package course

import (
	"context"
	"embed"

	"github.com/diamondburned/gotk4/pkg/gdk/v4"
	"github.com/diamondburned/gotk4/pkg/glib/v2"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/fork"
	"omacrew/agents/workspace/changes"
	"omacrew/resources/i18n"
	"omacrew/ui/decide"
	"omacrew/ui/view"
)

//go:embed *.ui
var uiFiles embed.FS

// patience is how many milliseconds a fork may take before the person is told that it is under way.
const patience = 400

// Dialogs ask what a fork needs to know, over their Parent, and make it.
type Dialogs struct {
	Views    *view.Context
	Services Services
	Parent   gtk.Widgetter
	// Open shows the new Thread.
	Open func(bot, thread string)
}

// Begin asks only if there is something to decide: the words of an edit, a Stop, or an undo.
func (d Dialogs) Begin(request fork.Request) {
	look := func(ctx context.Context) (fork.Preview, error) { return d.Services.Forks.Preview(ctx, request) }
	view.Async(d.Views, look, func(preview fork.Preview, err error) {
		switch {
		case view.Failed(d.Parent, err):
		case preview.Stops:
			d.askToStop(request)
		default:
			request.Text = preview.Message.Text
			d.ask(request, preview.Undo, "")
		}
	})
}

// askToStop comes first, since what a Turn has changed is known only once it has ended.
func (d Dialogs) askToStop(request fork.Request) {
	question := view.Question{
		Heading: i18n.T("Stop the Bot First?"),
		Body:    i18n.T("It still has work in this Thread, and the new one would work in the same folder."),
		Accept:  i18n.T("_Stop"),
	}
	view.Ask(d.Parent, question, func() {
		stop := func(context.Context) (struct{}, error) { return struct{}{}, d.Services.Crew.StopThread(request.Thread) }
		view.Async(d.Views, stop, func(_ struct{}, err error) {
			if !view.Failed(d.Parent, err) {
				d.Begin(request)
			}
		})
	})
}

// ask shows a problem, if there is one, in place of the usual explanation.
func (d Dialogs) ask(request fork.Request, undo changes.Plan, problem string) {
	offer := decide.NewUndoOffer(undo)
	if offer == nil && request.Kind != fork.Edit {
		d.fork(request, undo)
		return
	}
	var widgets struct {
		Root   *gtk.Box
		Editor *gtk.Widget
		Text   *gtk.TextView
	}
	view.Build(uiFiles, "question.ui", &widgets)
	question := questionFor(request.Kind)
	question.Extra = widgets.Root
	if problem != "" {
		question.Body = problem
	}
	widgets.Editor.SetVisible(request.Kind == fork.Edit)
	if request.Kind == fork.Edit {
		widgets.Text.Buffer().SetText(view.Plain(request.Text))
		question.Field = widgets.Text
		acceptOnEnter(widgets.Text)
	}
	if offer != nil {
		widgets.Root.Append(offer.Root)
	}
	view.Ask(d.Parent, question, func() {
		request.Text, request.Files = view.BufferText(widgets.Text), offer.Chosen()
		request.Undo = len(request.Files) > 0
		d.fork(request, undo)
	})
}

func questionFor(kind fork.Kind) view.Question {
	question := map[fork.Kind]view.Question{
		fork.Edit:  {Heading: i18n.T("Edit Message"), Accept: i18n.T("_Send")},
		fork.Retry: {Heading: i18n.T("Retry This Message?"), Accept: i18n.T("_Retry")},
		fork.Plain: {Heading: i18n.T("Fork from Here?"), Accept: i18n.T("_Fork")},
	}[kind]
	question.Body = i18n.T("A new Thread goes on from here. This one stays as it is.")
	return question
}

// acceptOnEnter gives a text the keys of the composer, where Shift+Enter begins a line.
func acceptOnEnter(text *gtk.TextView) {
	isComposing := false // an input method then needs the key
	text.ConnectPreeditChanged(func(preedit string) { isComposing = preedit != "" })
	keys := gtk.NewEventControllerKey()
	keys.ConnectKeyPressed(func(key, _ uint, modifiers gdk.ModifierType) bool {
		isEnter := key == gdk.KEY_Return || key == gdk.KEY_KP_Enter
		if !isEnter || isComposing || modifiers.Has(gdk.ShiftMask) {
			return false
		}
		return text.ActivateAction("default.activate", nil)
	})
	keys.SetPropagationPhase(gtk.PhaseCapture)
	text.AddController(keys)
}

// fork brings an edit that has failed back with its words.
func (d Dialogs) fork(request fork.Request, undo changes.Plan) {
	actor, isDone := d.Views.Actor(), false
	glib.TimeoutAdd(patience, func() {
		if !isDone {
			view.Toast(d.Parent, i18n.T("Starting the new Thread…"))
		}
	})
	work := func(ctx context.Context) (fork.Result, error) { return d.Services.Forks.Fork(ctx, actor, request) }
	view.Async(d.Views, work, func(result fork.Result, err error) {
		isDone = true
		if err != nil && request.Kind == fork.Edit {
			problem, _ := view.Explain(err)
			d.ask(request, undo, problem)
			return
		}
		if view.Failed(d.Parent, err) {
			return
		}
		if outcome := decide.OutcomeOf(changes.Request{}, result.Undone); outcome != "" {
			view.Toast(d.Parent, outcome)
		}
		d.Open(result.Thread.Bot, result.Thread.ID)
	})
}
