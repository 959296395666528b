package main_test

import (
	"bufio"
	"os"
	"strings"
	"testing"
	"time"

	"omacrew/agents/agenttest/apptest"
	"omacrew/agents/plugins/accounts/accounttest"
	"omacrew/build-aux/testbed"
)

func TestSignInToAnMCPServer(t *testing.T) {
	testbed.Slow(t)
	r, provider := newRig(t), accounttest.New(t)
	r.Start("--headless")
	type standing struct{ State, Way string }
	awaitServer := func(state string) {
		t.Helper()
		r.Await(state, func() bool { return apptest.JSON[standing](r.App, "plugin", "show", "wiki").State == state })
	}
	r.Must("plugin", "add", "wiki", "--url", provider.URL+"/mcp")
	awaitServer("signed_out")

	notices, pipe, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer notices.Close()
	defer pipe.Close()
	var result strings.Builder
	adding := r.Command("omacrewctl", "--json", "account", "add", "--server", "wiki", "--no-browser")
	adding.Stdout, adding.Stderr = &result, pipe
	if err := adding.Start(); err != nil {
		t.Fatal(err)
	}
	_ = notices.SetReadDeadline(time.Now().Add(testbed.Patience))
	lines := bufio.NewScanner(notices)
	lines.Scan()
	lines.Scan()
	if err := accounttest.Visit(lines.Text()); err != nil {
		t.Fatal(err)
	}
	if err := adding.Wait(); err != nil ||
		apptest.Decode[standing](t, result.String()) != (standing{"connected", "automatic"}) {
		t.Fatal(err, result.String())
	}
	awaitServer("ready")
	r.expectContains(r.Must("plugin", "show", "wiki"), "greet")

	provider.Revoke()
	r.expectContains(r.Must("plugin", "check", "wiki"), "signed_out")
	r.expectOutputs("signed_out", `"state":"signed_out"`, "account", "list")
	if open := apptest.JSON[[]request](r.App, "inbox"); len(open) != 1 || open[0].Kind != "account" {
		t.Fatalf("got the Requests %+v", open)
	}
	r.expectFailure(r.Run("account", "sign-in", "wiki", "--token"), 1, "Standard input is empty")
	pasted := r.Pipe(provider.Issue()+"\n", "account", "sign-in", "wiki", "--token")
	if pasted.Status != 0 || strings.Contains(pasted.Stdout+pasted.Stderr, accounttest.Secret) {
		t.Fatalf("got %+v", pasted)
	}
	awaitServer("ready")
	r.expectOutputs("", "[]", "inbox")
	r.backUpWithout(accounttest.Secret)
	r.expectContains(r.Run("account", "remove", "1").Stderr, "was not revoked, because you pasted it")
	r.expectOutputs("", "[]", "account", "list")

	r.expectOutputs(
		"redirect URI http://127.0.0.1:28417/callback",
		`"ways":["client","token"]`,
		"account",
		"services",
		"gmail",
	)
	r.expectFailure(r.Run("account", "add", "gmail"), 1, "needs a client of your own", "1. In a Google Cloud project")
	r.expectFailure(r.Run("account", "add"), 2, "Usage")
}
