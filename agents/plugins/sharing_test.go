package plugins_test

import (
	"errors"
	"fmt"
	"testing"

	"omacrew/agents/grant"
	"omacrew/agents/grant/granttest"
	"omacrew/agents/plugins"
	"omacrew/store"
)

// EditBot stands in for that of the Core.
func (r *rig) EditBot(_ grant.Actor, id string, edit func(*store.Bot)) (store.Bot, error) {
	r.editBot(id, edit)
	return r.store.Bot(id)
}

func (r *rig) sharing() *plugins.Sharing { return &plugins.Sharing{Plugins: r.Service, Bots: r} }

func TestOnlyTheRecipientsEverHaveWhatIsAdded(t *testing.T) {
	r := newRig(t)
	pdf := r.install("pdf")
	r.add("off", `{"command": "true", "disabled": true}`)
	keeps, gains, lacks := r.addBot("Bo", nil), r.addBot("Cy", store.PluginChoice{pdf}), r.addBot("Di", []string{})
	to := plugins.Recipients{r.ada: false, keeps: true, gains: true, lacks: false, "bot_deleted": false}
	r.check(r.sharing().Add(granttest.Person, to, func() ([]string, error) {
		key := r.install("tides")
		r.expectChoice(r.ada, "off", "pdf")
		return []string{key}, nil
	}))
	r.expectChoice(r.ada, "off", "pdf")
	r.expectChoice(keeps, "all")
	r.expectChoice(gains, "pdf", "tides")
	r.expectChoice(lacks)
}

func TestABotHasAllAgainOnlyIfNothingWasAdded(t *testing.T) {
	r := newRig(t)
	r.install("pdf")
	fail := func(actor grant.Actor, first func()) string {
		return fmt.Sprint(r.sharing().Add(actor, plugins.Recipients{r.ada: false}, func() ([]string, error) {
			first()
			return nil, errors.New("Access was denied.")
		}))
	}
	r.expect(fail(granttest.Barred, func() { t.Error("it was added") }), granttest.Refusal)
	r.expect(fail(granttest.Person, func() { r.expectChoice(r.ada, "pdf") }), "denied")
	r.expectChoice(r.ada, "all")

	r.expect(fail(granttest.Person, func() { r.install("tides") }), "denied")
	r.expectChoice(r.ada, "pdf")

	r.choose("all")
	r.expect(fail(granttest.Person, func() { r.choose("none") }), "denied")
	r.expectChoice(r.ada)
}
