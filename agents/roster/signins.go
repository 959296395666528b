package roster

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"omacrew/agents"
	"omacrew/agents/grant"
	"omacrew/agents/signin"
	"omacrew/resources/i18n"
)

// Whoever signs an Agent in decides whose account its Bots use, so that is a grant.

// TakesSignIns reports whether the Agent can have Sign-ins. It asks without the person's environment, which may be slow
// to get and does not change the answer.
func (m *Member) TakesSignIns() bool {
	m.askSignIns.Do(func() { m.hasSignIns = m.Footprint(nil).SignIn != nil })
	return m.hasSignIns
}

// signInOf finds an Agent that can have Sign-ins, and tidies the name of one.
func (r *Roster) signInOf(id, typed string) (*Member, *agents.SignInFootprint, string, error) {
	m, err := r.Member(id)
	if err != nil {
		return nil, nil, "", err
	}
	if !m.TakesSignIns() {
		return nil, nil, "", i18n.Errorf("%s has no Sign-ins. Give it a key, or give its Bots full access.", m.Name())
	}
	name, err := signin.Name(typed)
	return m, m.Footprint(r.config.Env()).SignIn, name, err
}

// BeginSignIn returns the command with which the person signs in, for one run in their terminal. It leaves their own
// sign-in alone. [Roster.FinishSignIn] follows once it has ended.
func (r *Roster) BeginSignIn(actor grant.Actor, id, typed string) ([]string, error) {
	if err := actor.MayGrant(); err != nil {
		return nil, err
	}
	m, needs, name, err := r.signInOf(id, typed)
	if err != nil {
		return nil, err
	}
	command := m.Probed().SignIn
	if len(command) == 0 {
		return nil, i18n.Errorf("%s is not set up.", m.Name())
	}
	folders := r.config.Boxes.SignIns
	pending := folders.Pending(m.ID(), name)
	env, stored := needs.Elsewhere(pending)
	if err := folders.Begin(m.ID(), name, filepath.Join(stored, needs.Files[0]), needs.Keys); err != nil {
		return nil, err
	}
	// It starts in that folder too, so that it loads the settings of no project.
	return r.InTerminal(slices.Concat([]string{"env", "--chdir", pending}, env, command))
}

// FinishSignIn keeps what the Agent has stored, under that name. Its Bots use it from their next Turn.
func (r *Roster) FinishSignIn(ctx context.Context, actor grant.Actor, id, typed string) (Info, error) {
	if err := actor.MayGrant(); err != nil {
		return Info{}, err
	}
	m, needs, name, err := r.signInOf(id, typed)
	if err != nil {
		return Info{}, err
	}
	folders := r.config.Boxes.SignIns
	_, stored := needs.Elsewhere(folders.Pending(m.ID(), name))
	err = folders.Finish(m.ID(), name, stored, needs.Files, needs.Keys)
	if errors.Is(err, signin.ErrNotSignedIn) {
		return Info{}, i18n.Errorf("%s has not signed in, so nothing has changed.", m.Name())
	}
	if err != nil {
		return Info{}, err
	}
	r.signInsChanged(ctx, m)
	return m.Info(), nil
}

// RemoveSignIn deletes one. A Bot that has chosen it then waits for the person.
func (r *Roster) RemoveSignIn(ctx context.Context, id, typed string) (Info, error) {
	m, _, name, err := r.signInOf(id, typed)
	if err != nil {
		return Info{}, err
	}
	if _, found := r.config.Boxes.SignIns.Find(m.ID(), name); !found {
		return Info{}, i18n.Errorf("%s has no Sign-in “%s”.", m.Name(), name)
	}
	if err := r.config.Boxes.SignIns.Remove(m.ID(), name); err != nil {
		return Info{}, err
	}
	r.signInsChanged(ctx, m)
	return m.Info(), nil
}

// OnSignIn adds what is called when the Sign-ins have changed. It is for the building of the app.
func (r *Roster) OnSignIn(follow func()) { r.signInFollowers = append(r.signInFollowers, follow) }

func (r *Roster) signInsChanged(ctx context.Context, m *Member) {
	r.change(func() { m.revision++ })
	for _, follow := range r.signInFollowers {
		follow()
	}
	m.probe(ctx)
}
