package crew

import (
	"cmp"
	"slices"

	"omacrew/resources/i18n"
	"omacrew/store"
)

// The highest that some of the [store.Settings] can be.
const (
	MaxReplayMB    = 100_000
	MostChainMails = 10_000
	MostDailyCost  = 1_000_000
)

// EditSettings applies edit to the settings and stores the result. A project root that it adds must exist.
func (c *Crew) EditSettings(edit func(*store.Settings)) (store.Settings, error) {
	c.editing.Lock()
	defer c.editing.Unlock()
	settings, err := c.Settings()
	if err != nil {
		return settings, err
	}
	before := slices.Clone(settings.ProjectRoots)
	was := settings
	edit(&settings)
	if err := c.mayGrant(); err != nil && (settings.ChainMails != was.ChainMails || settings.DailyCost != was.DailyCost || settings.DailyTokens != was.DailyTokens) {
		return was, err
	}

	roots := []string{}
	for _, root := range settings.ProjectRoots {
		if !slices.Contains(before, root) {
			if root, err = ResolveFolder(root); err != nil {
				return settings, err
			}
		}
		if !slices.ContainsFunc(roots, func(kept string) bool { return expandHome(kept) == expandHome(root) }) {
			roots = append(roots, root)
		}
	}
	settings.ProjectRoots = roots
	if settings.ReplayMB < 0 || settings.ReplayMB > MaxReplayMB {
		return settings, i18n.Errorf("Replays can take from 0 to %d MiB.", MaxReplayMB)
	}
	switch {
	case settings.MaxAgents < 0 || settings.MaxAgents > MostAgents:
		return settings, i18n.Errorf("The cap on Agents can be from 1 to %d, or 0 to follow the memory.", MostAgents)
	case settings.ChainMails < 1 || settings.ChainMails > MostChainMails:
		return settings, i18n.Errorf("A Chain can pause after 1 to %d mails.", MostChainMails)
	case !(settings.DailyCost >= 0 && settings.DailyCost <= MostDailyCost) || settings.DailyTokens < 0:
		return settings, i18n.Errorf("A daily cap is a positive amount, up to $%d, or 0 for none.", MostDailyCost)
	case settings.DailyCost != was.DailyCost || settings.DailyTokens != was.DailyTokens:
		settings.CapLifted = ""
	}
	if err := c.apply(settings); err != nil {
		return settings, err
	}
	if err := c.config.Store.SetSettings(settings); err != nil {
		return settings, err
	}
	c.Announce(Change{Kind: SettingsChanged})
	c.reviewCap()
	return settings, c.trimReplays()
}

func (c *Crew) apply(settings store.Settings) error {
	if c.config.Apply != nil {
		if err := c.config.Apply(settings); err != nil {
			return err
		}
	}
	c.changeSlots(func() { c.slots.limit = cmp.Or(settings.MaxAgents, UsualMaxAgents()) })
	return nil
}
