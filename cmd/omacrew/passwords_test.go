package main

import (
	"testing"

	"omacrew/agents/control/client"
	"omacrew/build-aux/testbed"
)

func TestThePersonStoresAndRemovesAPasswordInPreferences(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := newRig(t)
	r.seed(func(h *history) {
		h.bot("Bob")
		h.thread(h.bot("Ada"), "About apples", "Apples are fine.")
	})
	r.start()
	r.FindText("Apples are fine.")

	r.openPreferences("Passwords")
	r.tabTo("button", "Add Password")
	r.Key("Return")
	r.fill("Address of the Site", "my shop")
	r.Key("Tab")
	r.Type("ada@example.org")
	r.Key("Tab")
	r.Type("c0rrect-h0rse")
	r.Key("Return")
	r.FindText("is not the address of a site")
	r.fill("Address of the Site", "https://shop.example/login")
	r.Find("switch", "Ada").Click()
	r.inspect("password-form")
	r.Find("button", "Add").Press()
	r.FindText("ada@example.org · Ada")
	r.tabTo("button", "Remove shop.example")
	r.inspect("preferences-passwords")

	r.Key("Return")
	r.FindText("The password is deleted.")
	r.tabTo("button", "Remove")
	r.Key("Return")
	r.Await("the password to go", func() bool { return len(call(r, client.ListPasswords, client.None{})) == 0 })
}
