package main

import (
	"fmt"
	"image"

	"omacrew/ui/uitest"
)

// fill clicks a text box and types into it.
func (r *rig) fill(name, text string) {
	r.t.Helper()
	box := r.Find("text box", name)
	r.Await(name+" to have the focus", func() bool {
		if box.Focused() {
			return true
		}
		box.Click() // again, if it was still moving into place
		return false
	})
	r.Key("ctrl+a")
	r.Type(text)
}

// send types a Message into the composer and presses Enter.
func (r *rig) send(text string) {
	r.t.Helper()
	r.fill("Message", text)
	r.Key("Return")
}

// menu chooses an item from the Thread's menu.
func (r *rig) menu(item string) {
	r.t.Helper()
	r.Find("toggle button", "Thread Menu").Press()
	r.Find("", item).Press()
}

// tabTo reaches a control by the keyboard, which also scrolls it into view.
func (r *rig) tabTo(role, name string) {
	r.t.Helper()
	control := r.Find(role, name)
	r.Settle()
	r.Await(name+" to have the focus", func() bool {
		if control.Focused() {
			return true
		}
		r.Key("Tab")
		r.Settle()
		return false
	})
	r.Settle()
}

// awaitFocus waits until a dialog has opened and its field takes keys.
func (r *rig) awaitFocus(name string) {
	r.t.Helper()
	r.Settle()
	r.Await(name+" to have the focus", func() bool {
		role := "text box"
		if r.Has("search box", name) {
			role = "search box"
		}
		return r.Has(role, name) && r.Find(role, name).Focused()
	})
}

// awaitText waits until a text box holds exactly that.
func (r *rig) awaitText(name, text string) {
	r.t.Helper()
	r.Await(fmt.Sprintf("%s to hold %q", name, text), func() bool { return r.Find("text box", name).Text() == text })
}

// awaitRest waits until the Bot has said something and its Turn is over.
func (r *rig) awaitRest(said string) {
	r.t.Helper()
	r.FindText(said)
	r.AwaitGone("button", "Stop")
}

func centre(node *uitest.Node) image.Point {
	bounds := node.Bounds()
	return bounds.Min.Add(bounds.Size().Div(2))
}

// openPreferences opens them at one of their pages.
func (r *rig) openPreferences(page string) {
	r.t.Helper()
	r.Key("ctrl+comma")
	r.Find("tab", page).Click()
}
