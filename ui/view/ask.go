package view

import (
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/ui/adw"
)

// Question is the wording of an alert. All of it is plain text.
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

// Ask shows an alert, and calls accepted if the person goes ahead.
func Ask(parent gtk.Widgetter, question Question, accepted func()) {
	var widgets struct{ Dialog adw.AlertDialog }
	Build(uiFiles, "question.ui", &widgets)
	dialog := widgets.Dialog
	dialog.SetHeading(Plain(question.Heading))
	dialog.SetBody(Plain(question.Body))
	dialog.SetResponseLabel("accept", question.Accept)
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
	if question.Extra != nil && !question.Destructive {
		dialog.SetDefaultResponse("accept")
	}
	if question.Field != nil {
		dialog.SetFocus(question.Field)
	}
	dialog.Present(parent)
}
