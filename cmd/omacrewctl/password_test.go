package main_test

import (
	"fmt"
	"testing"

	"omacrew/build-aux/testbed"
	"omacrew/computer/computertest"
)

func TestABotSignsInWithAPasswordThatIsFoundNowhere(t *testing.T) {
	testbed.Slow(t)
	const secret = "c0rrect-h0rse"
	site := computertest.NewSite(t, map[string]string{
		"/":   `<form method=post action=/in><input name=pw type=password aria-label=Password><button>Go</button></form>`,
		"/in": "Welcome",
	})
	r := newRig(t).withAda()
	r.expectFailure(r.Pipe("", "password", "add", site.URL), 1, "is empty")
	added := r.Pipe(secret+"\r\n", "password", "add", site.URL+"/login", "--name", "Shop", "--user", "ada")
	r.expectContains(added.Stdout, "Shop", site.URL)
	signIn := fmt.Sprintf(`{"actions": [{"action": "navigate", "url": %q},
		{"action": "fill", "name": "Password", "password": "Shop"}, {"action": "click", "name": "Go"}]}`, site.URL)
	result, _ := r.useTool("", "browser", signIn)
	r.expectContains(result.Text, "has stored no password for you")

	r.Must("password", "edit", "shop", "--bot", "ada")
	r.expectOutputs("Ada", `"user":"ada","bots":["Ada"]`, "password", "list")
	result, thread := r.useTool("", "browser", signIn)
	r.expectContains(result.Text, "Welcome")
	site.Expect(t, "pw="+secret)
	r.expectOnlyInVault(
		secret,
		map[string]string{"the answer": result.Text, "the Thread": r.Must("thread", "show", thread)},
	)

	r.expectContains(r.Must("--json", "password", "edit", "Shop", "--bot", ""), `"bots":[]`)
	r.Must("password", "remove", "Shop", "--yes")
	r.expectFailure(r.Pipe("", "password", "edit", "Shop"), 1, "no password named “Shop”")
}
