package main

import (
	"slices"
	"testing"

	"omacrew/agents/control/client"
	"omacrew/build-aux/testbed"
)

func (r *rig) awaitDialogs(names ...string) {
	r.t.Helper()
	r.Await("the dialogs to change", func() bool { return slices.Equal(r.Dialogs(), names) })
}

func TestNoDialogLiesOnAnother(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := startWithBot(t)

	// An open dialog takes all keys and clicks, but a screen reader can still press what is behind it.
	search := r.Find("button", "Search")
	r.Key("ctrl+comma")
	r.awaitDialogs("Preferences")
	r.inspect("preferences-general")
	search.Press()
	r.awaitDialogs("Search")
	r.Key("Escape")
	r.awaitDialogs()
	r.Key("ctrl+shift+n")
	r.awaitDialogs("New Bot")

	// Escape leaves only the sub-page, and the focus returns to what opened it.
	r.fill("Name", "Bob")
	r.tabTo("list item", "Folder")
	r.Key("Return")
	r.awaitFocus("Folder Name or Path")
	r.inspect("sub-page")
	r.Key("Escape")
	r.Await("the focus to return", r.Find("list item", "Folder").Focused)
	r.awaitText("Name", "Bob")

	// Unsaved text keeps its dialog open. Enter then answers the question, and does not save the form beneath it.
	r.fill("Instructions", "Be brief.")
	search.Press()
	r.FindText("What you have written has not been saved.")
	r.awaitDialogs("New Bot")
	r.inspect("question-page")
	r.Key("Return")
	r.awaitText("Instructions", "Be brief.")
	r.Key("Escape")
	r.Find("button", "Discard").Press()
	r.awaitDialogs()
	if bots := call(r, client.ListBots, client.None{}); len(bots) != 1 {
		t.Errorf("the Bots are %+v", bots)
	}

	// A dialog that is kept between showings forgets the sub-page at which it was closed.
	r.Key("ctrl+p")
	r.Find("button", "Add…").Press()
	r.awaitFocus("Name")
	search.Press()
	r.awaitDialogs("Search")
	r.Key("Escape")
	r.awaitDialogs()
	r.Key("ctrl+p")
	r.FindText("No Servers Yet")
	r.Settle()
	r.Key("Escape")
	r.awaitDialogs()
}
