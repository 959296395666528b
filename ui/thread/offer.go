package thread

import (
	"github.com/diamondburned/gotk4/pkg/gio/v2"
	"github.com/diamondburned/gotk4/pkg/glib/v2"

	"omacrew/store"
	"omacrew/ui/setup"
)

func (p *Pane) addOfferAction(group *gio.SimpleActionGroup) {
	action := gio.NewSimpleAction("take-offer", glib.NewVariantType("s"))
	action.ConnectActivate(func(offer *glib.Variant) { p.takeOffer(store.Offer(offer.String())) })
	group.AddAction(action)
}

// OpenOffer opens what an Offer that [store.Offer.NeedsWindow] leads to, once the Thread that is shown has been read.
// Any other Offer is ignored, since it would send something.
func (p *Pane) OpenOffer(offer store.Offer) {
	if offer.NeedsWindow() {
		p.pendingOffer = offer
		p.loader.Load()
	}
}

func (p *Pane) takePendingOffer() {
	offer := p.pendingOffer
	if offer != "" {
		p.pendingOffer = ""
		p.takeOffer(offer)
	}
}

func (p *Pane) takeOffer(offer store.Offer) {
	thread := p.thread
	switch offer {
	case store.OfferSetUp, store.OfferSignIn:
		setup.ShowAgents(p.views, p.services.Setup, p.Root, p.state.agent.ID)
	case store.OfferModel:
		p.status.AgentButton.Popup()
	case store.OfferContinue, store.OfferRetry, store.OfferCarryOn:
		p.views.Do(p.Root, func() error { return p.services.Messages.TakeOffer(thread, offer) })
	case store.OfferOpenThread: // which its notice follows itself
	}
}
