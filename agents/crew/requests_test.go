package crew_test

import (
	"slices"
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/store"
)

// everyDialog asks in each way that an extension can, and reports the answers.
const everyDialog = `async (_, {ui}) => ui.notify(JSON.stringify([
	await ui.confirm("Deploy?", "To production"), await ui.confirm("Really?", ""),
	await ui.select("Colour?", ["Dark red", "Blue"]), await ui.input("Name?", "Your name"),
	await ui.editor("Letter?", "Dear"), await ui.input("Age?"),
	await ui.confirm("Quick!", "", {timeout: 0.5}), await ui.input("Gone?", "", {signal: AbortSignal.timeout(1)}),
]))`

func (r *rig) awaitRequest(thread, summary string) (request store.Request) {
	r.t.Helper()
	r.await(thread, "the Request "+summary, func() bool {
		request, _ = r.FindRequest("")
		return request.Summary == summary
	})
	return request
}

func (r *rig) expectNoRequests() {
	r.t.Helper()
	if requests, err := r.Requests(); err != nil || len(requests) > 0 {
		r.t.Fatalf("the Inbox holds %+v (%v)", requests, err)
	}
}

func (r *rig) answerEveryDialog(thread string) {
	deploy := r.awaitRequest(thread, "Deploy?")
	if deploy.Kind != store.Approval || deploy.Details != "To production" || deploy.BotName != "Ada" || deploy.Thread != thread {
		r.t.Errorf("the Request is %+v", deploy)
	}
	r.expectError(r.Answer(deploy, "yes"), "is an approval")
	r.check(r.Approve(deploy))
	r.expectError(r.Reject(deploy), "is not waiting")
	r.check(r.Reject(r.awaitRequest(thread, "Really?")))

	colour := r.awaitRequest(thread, "Colour?")
	r.expectError(r.Approve(colour), "is a question")
	r.expectError(r.Answer(colour, "Green"), "Dark red, Blue")
	r.check(r.Answer(colour, " dark  RED\r\n"))
	r.check(r.Answer(r.awaitRequest(thread, "Name?"), "Zoë"))
	letter := r.awaitRequest(thread, "Letter?")
	r.check(r.Answer(letter, letter.Suggestion+" all,\r\nhello"))
	r.check(r.Reject(r.awaitRequest(thread, "Age?")))

	r.awaitLine(thread, `notice: [true,false,"Dark red","Zoë","Dear all,\nhello",null,false,null]`)
	r.awaitLine(thread, "notice: No longer waiting: Quick!")
	r.awaitLine(thread, "notice: No longer waiting: Gone?")
	r.expectNoRequests()
}

func TestDialogsOfACommandBecomeRequests(t *testing.T) {
	r := newRig(t)
	r.configurePi("extensions/ask.js", `export default pi => pi.registerCommand("ask", {handler: `+everyDialog+`})`)
	message := r.send("", "/ask")
	r.answerEveryDialog(message.Thread)
	r.finish(message, store.TurnDone)
	if asked := r.model.Requests(); len(asked) > 0 {
		t.Errorf("the command reached the model: %+v", asked)
	}
	r.converse(message.Thread, "Two")
	r.expectPrompts("Two")
}

func TestDialogsAtSessionStartBecomeRequests(t *testing.T) {
	r := newRig(t)
	r.configurePi("extensions/ask.js", `export default pi => pi.on("session_start", `+everyDialog+`)`)
	message := r.send("", "Hello")
	r.answerEveryDialog(message.Thread)
	if outcome := r.finish(message, store.TurnDone); outcome.Text != "You said: Hello" {
		t.Errorf("the Bot said %q", outcome.Text)
	}
}

func TestStopWithARequestOpen(t *testing.T) {
	for _, event := range []string{"tool_call", "session_start"} {
		t.Run(event, func(t *testing.T) {
			r := newRig(t)
			r.configurePi("extensions/gate.js", `export default pi => pi.on("`+event+`", async (_, {ui}) => {
				if (!await ui.confirm("Run it?", "") && !await ui.confirm("Sure?", "")) return {block: true}
			})`)
			r.model.When("Clean up", agenttest.Answer{agenttest.Call("bash", `{"command":"sleep 1000"}`)})
			message := r.send("", "Clean up")
			request := r.awaitRequest(message.Thread, "Run it?")

			go func() { _ = r.StopThread(message.Thread) }() // finish bounds the wait
			r.finish(message, store.TurnStopped)
			r.expectNoRequests()
			r.expectError(r.Approve(request), "is not waiting")
			if lines := r.lines(message.Thread); !slices.Contains(lines, "notice: No longer waiting: Run it?") {
				t.Errorf("the Thread is %q", lines)
			}
			r.model.When("Two", agenttest.Answer{agenttest.Say("Ready.")}) // a recap has the Message that Pi never got
			r.converse(message.Thread, "Two")
		})
	}
}

func TestWorkThatACommandStartsIsRecorded(t *testing.T) {
	r := newRig(t)
	r.configurePi("extensions/later.js", `export default pi => pi.registerCommand("later", {
		handler: async () => { setTimeout(() => pi.sendUserMessage("Wake up")) },
	})`)
	thread := r.converse("", "/later")
	r.awaitLine(thread, "text: You said: Wake up")
	r.await(thread, "the Turn's end", func() bool { turns, _ := r.RunningTurns(); return len(turns) == 0 })
	if entry, _ := r.lastEntry(thread); entry.Turn == 0 {
		t.Errorf("%+v belongs to no Turn", entry)
	}
}
