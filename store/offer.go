package store

import "omacrew/resources/i18n"

// Offer is the next step that a notice suggests.
type Offer string

// The kinds of Offer.
const (
	// OfferContinue and OfferRetry both ask the Bot to go on.
	OfferContinue Offer = "continue"
	OfferRetry    Offer = "retry"
	// OfferCarryOn has it go on when a usage limit is lifted. It is never stored, since it lapses then.
	OfferCarryOn Offer = "carry_on"
	OfferSetUp   Offer = "set_up"
	OfferSignIn  Offer = "sign_in"
	OfferModel   Offer = "choose_model"
	// OfferOpenThread leads to the Thread in the notice's SenderThread, for as long as that exists.
	OfferOpenThread Offer = "open_thread"
)

// Label is that of the Offer's button, and empty for none.
func (o Offer) Label() string {
	switch o {
	case OfferContinue:
		return i18n.T("Continue")
	case OfferRetry:
		return i18n.T("Retry")
	case OfferCarryOn:
		return i18n.T("Carry On Then")
	case OfferSetUp:
		return i18n.T("Set Up…")
	case OfferSignIn:
		return i18n.T("Sign In…")
	case OfferModel:
		return i18n.T("Choose Model…")
	case OfferOpenThread:
		return i18n.T("Open")
	}
	return ""
}

// NeedsWindow reports whether taking the Offer opens something in which the person goes on.
func (o Offer) NeedsWindow() bool { return o == OfferSetUp || o == OfferSignIn || o == OfferModel }
