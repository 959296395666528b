package access

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"omacrew/agents"
	"omacrew/agents/signin"
	"omacrew/computer/sandbox"
	"omacrew/resources/i18n"
	"omacrew/store"
)

// Obstacle is what keeps a Thread from working in its sandbox. The zero value is none.
type Obstacle struct {
	Kind store.ObstacleKind
	// About is what [store.Request.Obstacle] returns after the kind.
	About            string
	Summary, Details string
}

// ObstacleOf finds what the person has to settle before a Turn can begin. It runs no Agent.
func (b *Boxes) ObstacleOf(s Subject, agent agents.Agent) Obstacle {
	if s.Bot.FullAccess {
		return Obstacle{}
	}
	if unavailable, isSo := errors.AsType[*sandbox.UnavailableError](sandbox.Check()); isSo {
		return Obstacle{Kind: store.NoSandbox, Summary: unavailable.Summary, Details: unavailable.Details}
	}
	if refusal := b.refusalOf(s); refusal != nil {
		return Obstacle{Kind: store.RefusedFolder, About: refusal.Folder, Summary: refusal.Reason}
	}
	needs := agent.Footprint(b.config.Env())
	for _, folder := range s.Folders() {
		isInside := func(state agents.StateFolder) bool {
			return sandbox.Within(sandbox.Resolved(folder), sandbox.Resolved(state.Path))
		}
		if slices.ContainsFunc(needs.Folders, isInside) {
			summary := i18n.Sprintf("A sandboxed Bot cannot have %s, where its Agent keeps its own state.", folder)
			return Obstacle{Kind: store.RefusedFolder, About: folder, Summary: summary}
		}
	}
	if _, found := b.SignIns.Find(agent.ID(), s.Bot.SignIn); found {
		return Obstacle{}
	}
	if !needsSignIn(s, needs.SignIn) {
		return Obstacle{}
	}
	return Obstacle{
		Kind: store.NoSignIn, About: agent.ID() + ":" + cmp.Or(s.Bot.SignIn, signin.Default),
		Summary: i18n.Sprintf("Sign in to %s once more, for the sandbox.", agent.Name()),
		Details: i18n.T("Your own sign-in stays outside, where no Bot can read it."),
	}
}

func needsSignIn(s Subject, needs *agents.SignInFootprint) bool {
	if needs == nil {
		return false
	}
	provider, _, hasProvider := strings.Cut(s.Thread.Selection.Or(s.Bot.Selection).Model, "/")
	if hasProvider && needs.Providers != nil {
		return s.Bot.SignIn != "" || slices.Contains(needs.Providers, provider)
	}
	return s.Bot.SignIn != "" || needs.Needed
}

// IsObstacle reports whether an error in building a Box is one for which [Boxes.ObstacleOf] finds an Obstacle.
func IsObstacle(err error) bool {
	_, isFolder := errors.AsType[*FolderError](err)
	_, isUnavailable := errors.AsType[*sandbox.UnavailableError](err)
	return isFolder || isUnavailable
}
