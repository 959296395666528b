package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"omacrew/agents/control/client"
	"omacrew/build-aux/testbed"
)

func TestECAIsSignedInAndItsOwnChatsAreResumedAndDeleted(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	r := newRig(t)
	if err := os.Symlink(testbed.Build(t, "agents/agenttest/ecastandin"), filepath.Join(r.bin, "eca")); err != nil {
		t.Fatal(err)
	}
	r.homeFile(".config/eca/config.json", fmt.Sprintf(`{"defaultModel": "own/scripted",
		"providers": {"own": {"api": "openai-chat", "url": %q, "models": {"scripted": {}}}}}`, r.model.URL()))
	r.start()
	// Only with full access does it share the person's own chats.
	call(r, client.CreateBot, client.NewBot{Name: "Ada", Agent: "eca", Reach: client.Reach{Access: "full"}})
	r.FindText("ECA is signed out")
	r.send("/login")
	r.Find("button", "own").Press()
	r.Find("text box", "Your Secret Answer")
	r.Settle()
	r.Find("text box", "Your Secret Answer").Click()
	r.Type("sk-hush-0123456789")
	r.inspect("secret")
	if strings.Contains(r.Tree(), "sk-hush") {
		t.Error("the key shows as it is typed")
	}
	r.Find("button", "Answer").Press()
	r.AwaitGone("button", "Stop")

	for _, text := range []string{"Plan the R&D <b>", "Forget this"} {
		sent := call(r, client.Send, client.Outgoing{Target: client.Target{Bot: "Ada"}, Text: text, Wait: true})
		call(
			r,
			client.DeleteThreads,
			client.ThreadIDs{Threads: []string{sent.Thread}},
		) // which leaves a chat as from an editor
	}
	r.awaitFocus("Message")
	r.Key("ctrl+m")
	r.Find("button", "Native Sessions…").Press()
	r.Find("button", "Delete Forget this")
	r.inspect("native-sessions")
	r.Find("button", "Delete Forget this").Press()
	r.Find("button", "Delete").Press()
	r.AwaitGone("button", "Delete Forget this")
	r.Settle()
	r.Find("list item", "Plan the R&D <b>").Click()
	r.FindText("You said: Plan the R&D <b>")
	left := call(r, client.ListNativeSessions, client.NativeRef{Bot: "Ada"})
	if strings.Contains(fmt.Sprint(left), "Forget") {
		t.Errorf("ECA still has %+v", left)
	}
}
