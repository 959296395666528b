package crew_test

import (
	"slices"
	"testing"
	"time"

	"omacrew/agents/agenttest"
	"omacrew/agents/crew"
	"omacrew/store"
)

const carriedOn = "user: The usage limit has been lifted. Continue where you left off."

func TestABotCarriesOnAfterAUsageLimitOnlyIfAsked(t *testing.T) {
	r := newRig(t, func(c *crew.Config) { c.ResetMargin = time.Hour })
	r.model.When("Work", agenttest.Answer{agenttest.Fail(400, "You have hit your usage limit. Try again in 1s.")})
	r.expectError(r.CarryOnAtReset(r.converse("", "Hello"), true), "No usage limit")
	var threads []string
	for range 4 {
		message := r.send("", "Work")
		r.expectContains(r.finish(message, store.TurnFailed).Fault, "A usage limit has ended this Turn.")
		threads = append(threads, message.Thread)
	}
	unasked, cancelled, stopped, waiting := threads[0], threads[1], threads[2], threads[3]
	for _, thread := range threads[1:] {
		r.check(r.CarryOnAtReset(thread, true))
	}
	r.check(r.CarryOnAtReset(cancelled, false))
	r.check(r.StopThread(stopped))

	r.config.ResetMargin = time.Millisecond
	r.restart()
	r.awaitLine(waiting, carriedOn)
	r.await(waiting, "the Turn's end", func() bool { return must(r.Thread(waiting)).State == store.TurnDone })
	for _, thread := range []string{unasked, cancelled, stopped} { // whose resets came earlier
		if slices.Contains(r.lines(thread), carriedOn) {
			t.Errorf("a Thread carried on unasked: %q", r.lines(thread))
		}
	}
	if limit := must(r.Thread(waiting)).Limit; limit != (store.UsageLimit{}) {
		t.Errorf("the limit stays as %+v", limit)
	}
}
