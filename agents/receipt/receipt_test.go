package receipt_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"omacrew/agents"
	"omacrew/agents/agenttest/crewtest"
	"omacrew/agents/bots"
	"omacrew/agents/grant/granttest"
	"omacrew/agents/workspace/changes"
	"omacrew/build-aux/testbed"
	"omacrew/store"
)

func TestMain(m *testing.M) { testbed.Main(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestAReceiptHasAllThatOneMessageCausedAndOneUndo(t *testing.T) {
	r := crewtest.NewTeam(t)
	bob := r.AddBot("Bob")
	other := r.Work(bots.Outgoing{}, "seq 20 > notes")
	lead := r.Begin(bots.Outgoing{})
	lead.Out <- agents.Asked{ID: "ask", Approval: true, Summary: "Run this?", Command: "sed"}
	r.Check(r.Inbox.Approve(granttest.Person, r.AwaitRequest(store.Approval)))
	r.Run(lead, "sed -i 's/^5$/five/' notes")
	r.Check(
		r.Receipts.NoteVisits(
			lead.Thread,
			[]string{"about:blank", "https://me:secret@shop.example/cart?key=1", "https://shop.example/"},
		),
	)
	lead.Out <- agents.Usage{InputTokens: 100, Cost: 0.25}
	must(r.Mail.SendMail(lead.Caller, "Bob", "Please go on"))
	mailed := r.Next(bob.ID, "Please go on")
	r.End(lead, "Asked")

	mailed.Out <- agents.ToolCalled{ID: "post", Server: "plugins", Name: "post", Arguments: json.RawMessage(`{"url": "https://api.example/x"}`)}
	mailed.Out <- agents.ToolOutput{ID: "post", Done: true}
	r.During(
		mailed,
		"sed notes chart.png",
		func() { r.Shell(r.Workspace.Shared(), "sed -i s/five/FIVE/ notes; echo x > chart.png") },
	)
	mailed.Out <- agents.Usage{InputTokens: 50, Cost: 0.5}
	r.End(mailed, "Done")

	chain := must(r.Receipts.Find(strings.ToUpper(lead.Thread)))
	receipt := must(r.Receipts.Receipt(t.Context(), chain))
	var got []string
	for _, event := range receipt.Events {
		got = append(got, fmt.Sprint(event.Title, "|", event.Text, "|", event.Cost))
	}
	want := []string{
		"You asked Lea|Work|0", "You said yes to Lea|Run this? sed|0", "Lea visited shop.example|shop.example|0",
		"Mail from Lea to Bob|Please go on|0", "Lea changed 1 file, +1 −1|notes|0", "Lea finished||0.25",
		"Bob visited api.example|api.example|0", "Bob used post|https://api.example/x|0",
		"Bob changed 2 files, +2 −1|chart.png, notes|0", "Bob finished||0.5",
	}
	// Events of one millisecond may come in either order.
	if got[0] != want[0] || !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
		t.Errorf("the timeline differs (-want +got):\n%s", cmp.Diff(want, got))
	}
	if receipt.Cost != 0.75 || !slices.Equal(receipt.Bots, []string{"Lea", "Bob"}) || !receipt.CanUndo {
		t.Errorf("the receipt is %+v", receipt)
	}
	r.ExpectContains(
		strings.Join(receipt.Lasting, " "),
		"1 mail has been read",
		"api.example, shop.example",
		"1 call has reached",
	)

	must(r.Changes.Undoer.Apply(t.Context(), changes.Request{Work: store.Work{Chain: chain}}))
	r.Shell(r.Workspace.Shared(), "seq 20 | cmp - notes; test ! -e chart.png")
	if receipt := must(r.Receipts.Receipt(t.Context(), chain)); receipt.CanUndo || !receipt.CanRedo {
		t.Errorf("after the undo, the receipt is %+v", receipt)
	}
	if single := must(r.Receipts.Receipt(t.Context(), must(r.Receipts.Find(other.Thread)))); len(single.Events) != 3 {
		t.Errorf("a Message without mail has the receipt %+v", single)
	}
	_, err := r.Receipts.Receipt(t.Context(), 999)
	r.ExpectError(err, "no Chain")
}
