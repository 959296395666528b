package view

import (
	"github.com/diamondburned/gotk4/pkg/gtk/v4"
	"omacrew/resources/i18n"

	"omacrew/ui/adw"
)

// Question is the wording of what [Ask] shows. All of it is plain text.
type Question struct {
	Heading, Body string
	// Accept labels the button that goes ahead, with an underline before its mnemonic.
	Accept      string
	Destructive bool
	// Decline labels the other button, if Cancel will not do.
	Decline string
	// Extra, if not nil, goes below the body, and its Field, if any, gets the focus. Enter accepts one that has an
	// Extra and is not Destructive, and cancels any other.
	Extra, Field gtk.Widgetter
}

// Ask puts a Question to the person, and calls accepted if they go ahead. It is an alert, or a sub-page of the dialog
// that is open.
func Ask(parent gtk.Widgetter, question Question, accepted func()) {
	host, hosted := hostFor(parent)
	if hosted {
		askInDialog(host, question, accepted)
	} else {
		askInAlert(parent, question, accepted)
	}
}

// Tell is [Ask] for something that the person only reads and closes. Details may be nil.
func Tell(parent gtk.Widgetter, heading, body string, details gtk.Widgetter) {
	Ask(parent, Question{Heading: heading, Body: body, Decline: i18n.T("_Close"), Extra: details}, func() {})
}

// AskBeforeDiscarding lets the person close a dialog that refuses to, as it has text that is not saved.
func AskBeforeDiscarding(dialog adw.Dialog) {
	dialog.ConnectCloseAttempt(func() {
		Ask(dialog, Question{
			Heading:     i18n.T("Discard Your Changes?"),
			Body:        i18n.T("What you have written has not been saved."),
			Accept:      i18n.T("_Discard"),
			Destructive: true,
		}, dialog.ForceClose)
	})
}

func (q Question) enterAccepts() bool { return q.Accept != "" && q.Extra != nil && !q.Destructive }

// questionClass marks the sub-page of a Question.
const questionClass = "asking"

// askInDialog replaces a Question that is still open there, as one alert does another.
func askInDialog(host adw.Dialog, question Question, accepted func()) {
	var widgets struct {
		Root            *gtk.Widget
		Heading, Body   *gtk.Label
		Extra           adw.Bin
		Decline, Accept *gtk.Button
	}
	Build(uiFiles, "question-page.ui", &widgets)
	SetText(widgets.Heading, question.Heading)
	SetText(widgets.Body, question.Body)
	widgets.Accept.SetLabel(question.Accept)
	widgets.Accept.SetVisible(question.Accept != "")
	SetClass(widgets.Accept, "destructive-action", question.Destructive)
	SetClass(widgets.Accept, "suggested-action", !question.Destructive)
	if question.Decline != "" {
		widgets.Decline.SetLabel(question.Decline)
	}
	if question.Extra != nil {
		widgets.Extra.SetChild(question.Extra)
		widgets.Extra.SetVisible(true)
	}
	enter := &widgets.Decline.Widget
	if question.enterAccepts() {
		enter = &widgets.Accept.Widget
	}
	focus := enter
	if question.Field != nil {
		focus = gtk.BaseWidget(question.Field)
	}

	page := newSubPage(widgets.Root, Plain(question.Heading), enter, func() {})
	page.Page.AddCSSClass(questionClass)
	widgets.Accept.ConnectClicked(func() {
		if page.isOpen { // it takes clicks while it slides away
			page.close()
			accepted()
		}
	})
	if pages := pagesOf(host); pages.VisiblePage().HasCSSClass(questionClass) {
		pages.Pop()
	}
	page.open(host, focus)
	widgets.Root.Announce(Plain(question.Heading+"\n"+question.Body), gtk.AccessibleAnnouncementPriorityHigh)
}

func askInAlert(parent gtk.Widgetter, question Question, accepted func()) {
	var widgets struct{ Dialog adw.AlertDialog }
	Build(uiFiles, "question.ui", &widgets)
	dialog := widgets.Dialog
	dialog.SetHeading(Plain(question.Heading))
	dialog.SetBody(Plain(question.Body))
	if question.Accept == "" {
		dialog.RemoveResponse("accept")
		dialog.SetObjectProperty("prefer-wide-layout", true)
	} else {
		dialog.SetResponseLabel("accept", question.Accept)
	}
	if question.Decline != "" {
		dialog.SetResponseLabel("cancel", question.Decline)
	}
	if question.Destructive {
		dialog.SetResponseAppearance("accept", adw.ResponseDestructive)
	}
	dialog.ConnectResponse(func(response string) {
		if response == "accept" {
			accepted()
		}
	})
	if question.Extra != nil {
		dialog.SetExtraChild(question.Extra)
	}
	if question.enterAccepts() {
		dialog.SetDefaultResponse("accept")
	}
	if question.Field != nil {
		dialog.SetFocus(question.Field)
	}
	dialog.Present(parent)
}
