package conformance

import (
	"testing"

	"omacrew/agents/agenttest"
	"omacrew/agents/agenttest/apptest"
	"omacrew/agents/control/client"
)

// TestTheLimitsForTheNightAtDefaults has each Agent run a Schedule, and then loop in its own shell.
func TestTheLimitsForTheNightAtDefaults(t *testing.T) {
	onEach(t, realAgents, func(t *testing.T, s subject) {
		r := newRig(t, s)
		r.runSteps([]step{{"uncached tokens", r.countsNoCachedTokens}, {"loop", r.endsALoop}})
	})
}

func (r *rig) countsNoCachedTokens() {
	const uncached, cached = 1000, 7000
	r.Model.ChargeFlat(uncached)
	r.Model.ChargeCached(cached)
	r.Must("schedule", "add", "Ada", "Report", "--every", "1d")
	r.Must("schedule", "run", "Report")
	r.Await("the run", func() bool {
		return apptest.JSON[[]client.Run](r.App, "schedule", "history", "Report")[0].State == "done"
	})
	used := apptest.JSON[client.Unattended](r.App, "usage", "--unattended")
	if used.Turns != 1 || used.Tokens != uncached {
		r.t.Errorf("the run counts as %+v, want %d tokens", used, uncached)
	}
}

func (r *rig) endsALoop() {
	r.Model.When("Find it", agenttest.Answer{r.shell("cat gone.txt")})
	before := len(r.Model.Requests())
	r.send("Find it")
	var loop client.Request
	r.Await("the end of the Turn", func() bool {
		resting := r.resting()
		for _, request := range r.inbox() {
			if request.Kind == "loop" {
				loop = request
			} else {
				r.Run("approve", request.ID) // the Agent may just have withdrawn it
			}
		}
		return resting
	})
	if calls := len(r.Model.Requests()) - before; calls > 20 || loop.ID == "" && !r.endsLoops {
		r.t.Fatalf("the Turn has ended after %d calls to the model, with the Request %+v", calls, loop)
	}
	if loop.ID != "" {
		r.Must("approve", loop.ID)
		r.finish("done")
		r.expect("text", "can go on now")
	}
}
