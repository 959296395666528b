package team

import (
	"cmp"
	"strconv"

	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/receipt"
	"omacrew/ui/view"
)

func (p *Page) chains(chains []store.Chain) []view.Section {
	if len(chains) == 0 {
		return nil
	}
	return []view.Section{
		{
			Note: i18n.T("A Chain is all the mail and Workers that stem from one Message. Click one for its receipt."),
			Lines: view.Each(chains, func(chain store.Chain) view.Line {
				line := view.Line{
					Key: strconv.FormatInt(chain.ID, 10), Look: chainLook(chain),
					Press: func() { p.views.Do(p.Root, func() error { return p.services.Chains.StopChain(chain.ID) }) },
					Press2: func() {
						actor := p.views.Actor()
						p.views.Do(p.Root, func() error { return p.services.Chains.ResumeChain(actor, chain.ID) })
					},
				}
				line.Open = func() { p.showReceipt(line.Key) }
				return line
			}),
		},
	}
}

func (p *Page) showReceipt(chain string) {
	if p.receipt == nil {
		p.receipt = receipt.New(p.views, p.services.Receipt, p.open)
	}
	p.receipt.Present(p.Root, chain)
}

func chainLook(chain store.Chain) (look view.Look) {
	switch {
	case chain.State == store.ChainPaused:
		look = view.Look{
			Icon:    "media-playback-pause-symbolic",
			Style:   "warning",
			State:   i18n.T("Paused"),
			Button:  i18n.T("Stop"),
			Button2: i18n.T("Go On"),
		}
	case chain.State == store.ChainStopped:
		look = view.Look{Icon: "media-playback-stop-symbolic", Style: "dimmed", State: i18n.T("Stopped")}
	case chain.Busy:
		look = view.Look{
			Icon:   "content-loading-symbolic",
			Style:  "accent",
			State:  i18n.T("Working"),
			Button: i18n.T("Stop"),
		}
	default:
		look = view.Look{Icon: "object-select-symbolic", Style: "success", State: i18n.T("At rest")}
	}
	var mails, delegated string
	if chain.Mails > 0 {
		mails = i18n.Plural("%d mail", "%d mails", chain.Mails)
	}
	if chain.Delegated > 0 {
		delegated = i18n.Plural("%d delegation", "%d delegations", chain.Delegated)
	}
	look.Title = cmp.Or(chain.Title, i18n.T("Deleted Thread"))
	look.Text = view.Dotted(
		look.State, chain.BotName, mails, delegated, chain.Brief(), view.When(chain.Updated),
	)
	return look
}
