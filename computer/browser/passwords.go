package browser

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"omacrew/computer/browser/dom"
)

var (
	//go:embed scripts/password.js
	passwordScript string
	//go:embed scripts/clear.js
	clearScript string
)

// StoredPassword is what a model may know of a password that the person has stored.
type StoredPassword struct {
	// Origin is as a page has it, such as "https://example.org".
	Name, Origin, User string
}

// Password has the secret too. Hider masks that in any spelling.
type Password struct {
	StoredPassword
	Value string
	Hider *strings.Replacer
}

// passwords fills in those that are stored for a Bot, and then keeps them from it.
type passwords struct {
	browser *Browser
	owner   Owner
	batch   *batch
	tabs    *tabList

	hiders map[string]*strings.Replacer
	// fields are those of the present batch.
	fields []element
	// offered is the last document for which the model was told of stored passwords.
	offered *document
}

// hide masks every password that has been filled in.
func (p *passwords) hide(text string) string {
	for _, hider := range p.hiders {
		text = hider.Replace(text)
	}
	return text
}

// showsPassword reports whether a page has drawn one that was filled in.
func (p *passwords) showsPassword(v *view) bool {
	for value, hider := range p.hiders {
		if strings.Contains(v.text(), hider.Replace(value)) {
			return true
		}
	}
	return false
}

const concealScript = `function () {
	this.style.setProperty("-webkit-text-security", "disc", "important")
	return {}
}`

// concealPasswords has dots drawn wherever a page shows one, as a later page of its site may. So no picture has it.
func (v *view) concealPasswords(ctx context.Context) {
	if len(v.masked) == 0 {
		return
	}
	for snapshot := range v.documents {
		for _, n := range snapshot.Drawing(v.masked) {
			if h, err := v.element(n).hold(ctx); err == nil {
				_ = h.run(ctx, concealScript, struct{}{}, nil) // it fails for an element that has gone
			}
		}
	}
}

// hiddenError is an error whose words have been through [passwords.hide].
type hiddenError struct {
	error
	words string
}

func (e hiddenError) Error() string { return e.words }
func (e hiddenError) Unwrap() error { return e.error }

func (t *Tab) originOf(ctx context.Context, doc *document) (origin string, err error) {
	err = t.ask(ctx, scriptLimit, doc.session, doc.frame, evaluation{Expression: "self.origin"}, &origin)
	return origin, err
}

func (p *passwords) fillPassword(ctx context.Context, h *handle, name string) error {
	password, err := p.owner.Password(ctx, name)
	if err != nil {
		return err
	}
	if err := p.checkUnwatched(ctx, password.Origin); err != nil {
		return err
	}
	origin, err := h.tab.originOf(ctx, h.document)
	if err != nil {
		return err
	}
	if origin != password.Origin {
		return fmt.Errorf("that password is only for %s, and this field is on %s", password.Origin, quote(origin))
	}
	// From here on the page may have it, however the rest goes.
	h.tab.change(func() { h.tab.passwordOrigins = append(h.tab.passwordOrigins, origin) })
	if p.hiders == nil {
		p.hiders = map[string]*strings.Replacer{}
	}
	p.hiders[password.Value] = password.Hider
	p.fields = append(p.fields, h.element)
	err = h.run(ctx, passwordScript, struct {
		Origin string `json:"origin"`
		Value  string `json:"value"`
	}{origin, password.Value}, nil)
	return h.tab.settleAfter(ctx, h.document, err)
}

// checkUnwatched fails if the Bot could have set something up to catch a password.
func (p *passwords) checkUnwatched(ctx context.Context, origin string) error {
	for _, t := range p.tabs.current.family(p.tabs.all) {
		state, _ := t.watch()
		if slices.Contains(state.scripted, origin) {
			return errors.New("a script of yours has run on this site, and could read the password. " +
				"Close its tabs, and open the site again")
		}
		// The address bar and the developer tools run scripts too.
		if !state.gone && p.owner.SeatUsed().After(state.documentSince) {
			return errors.New(
				"you have used the computer tool since this page, or one that it is tied to, was loaded. " +
					"Open it in a new tab first",
			)
		}
	}
	var targets struct{ TargetInfos []struct{ URL string } }
	if err := p.browser.pipe.call(ctx, "", "Target.getTargets", nil, &targets); err != nil {
		return err
	}
	for _, target := range targets.TargetInfos {
		if strings.HasPrefix(target.URL, "devtools:") {
			return errors.New("no password is filled in while Chromium's developer tools are open")
		}
	}
	return nil
}

// family is a tab with those that it has opened or was opened by, at any remove. Their scripts can reach each other.
func (t *Tab) family(tabs []*ownTab) (family []*Tab) {
	first := func(t *Tab) *Tab {
		for t.opener != nil {
			t = t.opener
		}
		return t
	}
	for above := t; above != nil; above = above.opener {
		family = append(family, above)
	}
	for _, other := range tabs {
		if first(other.Tab) == first(t) && !slices.Contains(family, other.Tab) {
			family = append(family, other.Tab)
		}
	}
	return family
}

// guarded lists the origins whose pages in the current tab may hold a password.
func (p *passwords) guarded() (origins []string) {
	for _, t := range p.tabs.current.family(p.tabs.all) {
		t.change(func() { origins = append(origins, t.passwordOrigins...) })
	}
	return origins
}

// isOn reports whether an address has one of the origins.
func isOn(origins []string, address string) bool {
	parsed, err := url.Parse(address)
	return err == nil && slices.Contains(origins, parsed.Scheme+"://"+parsed.Host)
}

// clearPasswords empties the fields that still hold one as a batch ends. Between batches, the Bot could get at them with
// Chromium's address bar or its developer tools.
func (p *passwords) clearPasswords(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), drawLimit)
	defer cancel()
	var kept []element
	for _, e := range p.fields {
		var cleared bool
		err := e.tab.ask(ctx, drawLimit, e.session, e.frame, evaluation{Expression: clearScript}, &cleared)
		if errors.Is(err, errUnready) || errors.Is(err, errNoAnswer) { // it is left for the next batch
			kept = append(kept, e)
		}
		if cleared {
			p.batch.view = nil
			p.batch.note(
				"The stored password has been taken out of its field again. Fill it in and submit in one call.",
			)
		}
	}
	p.fields = kept
}

// offerPasswords names those that are stored for a page which asks for one.
func (p *passwords) offerPasswords(ctx context.Context, v *view) {
	i := slices.IndexFunc(v.Targets, func(t dom.Target) bool { return t.IsPassword() })
	if i < 0 || p.offered == v.documents[v.Targets[i].Document] {
		return
	}
	doc := v.documents[v.Targets[i].Document]
	p.offered = doc
	stored, err := p.owner.Passwords()
	if err != nil || len(stored) == 0 {
		return
	}
	origin, _ := v.tab.originOf(ctx, doc) // none matches then
	for _, password := range stored {
		if password.Origin == origin {
			p.batch.note("The person has stored the password %q for this site, for the user %q. "+
				"Use fill with password instead of text, and submit in the same call.", password.Name, password.User)
		}
	}
}
