package main

import (
	"strings"
	"testing"

	"omacrew/agents/control/client"
	"omacrew/agents/plugins/accounts/accounttest"
	"omacrew/build-aux/testbed"
	"omacrew/store"
)

func TestServicesTab(t *testing.T) {
	testbed.Slow(t)
	r, provider := newRig(t), accounttest.New(t)
	browsed := r.standIn("xdg-open")
	database, err := store.Open(r.paths.Data)
	if err != nil {
		t.Fatal(err)
	}
	for _, account := range []store.Account{
		{Name: "ada@example.org", Services: []string{"outlook-mail", "onedrive"}},
		{Name: "<b>Work</b>", Services: []string{"outlook-mail"}, SignedOut: true},
	} {
		account.Provider, account.Place, account.Way = "microsoft", "Microsoft", "client"
		if err := database.PutAccount(&account, nil); err != nil {
			t.Fatal(err)
		}
	}
	database.Close()
	r.start()
	r.addBot("Ada") // the welcome page has buttons of the same names
	call(r, client.AddPlugin, client.PluginEdit{Name: "Wiki", URL: provider.URL + "/mcp"})
	r.Key("ctrl+p")
	r.Find("tab", "Services").Press()
	r.FindText("<b>Work</b>")
	r.FindText("Signed out")
	r.inspect("services")

	r.Find("button", "Connect Outlook Calendar").Press()
	r.FindText("Under App registrations")
	r.inspect("services-client")
	r.Find("button", "Cancel").Press()
	r.AwaitGone("button", "Cancel")
	r.Find("button", "Disconnect <b>Work</b> from Outlook Mail").Press()
	r.Find("button", "Disconnect").Press()
	r.Find("tab", "Services")
	r.AwaitGone("button", "Disconnect <b>Work</b> from Outlook Mail")

	r.Find("tab", "Servers").Press()
	r.FindText("Needs a sign-in").Click()
	r.Find("button", "Sign In…").Press()
	r.FindText("There is nothing to set up")
	provider.Change(func(s *accounttest.State) { s.Deny = true })
	r.Find("button", "Sign In").Press()
	_, page, _ := strings.Cut(browsed(), ": ")
	r.FindText("Continue in Your Browser")
	r.inspect("services-waiting")
	if err := accounttest.Visit(page); err != nil {
		t.Fatal(err)
	}
	r.FindText("Access was denied")
	r.inspect("services-denied")
	r.Find("radio", "Token").Click()
	r.tabTo("text box", "Access Token")
	r.Type(provider.Issue() + "\n")
	r.FindText("1 tool")
	if known := call(r, client.ListAccounts, client.None{}); len(known) != 2 || known[1].Place != "Wiki" {
		t.Errorf("got the accounts %+v", known)
	}
}
