package crew

import (
	"slices"

	"omacrew/resources/i18n"
	"omacrew/store"
)

// MaxReplayMB is the highest that [store.Settings.ReplayMB] can be.
const MaxReplayMB = 100_000

// EditSettings applies edit to the settings and stores the result. A project root that it adds must exist.
func (c *Crew) EditSettings(edit func(*store.Settings)) (store.Settings, error) {
	c.editing.Lock()
	defer c.editing.Unlock()
	settings, err := c.Settings()
	if err != nil {
		return settings, err
	}
	before := slices.Clone(settings.ProjectRoots)
	edit(&settings)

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
		return settings, i18n.Errorf("Replays can take from 0 to %d MB.", MaxReplayMB)
	}
	if err := c.apply(settings); err != nil {
		return settings, err
	}
	if err := c.config.Store.SetSettings(settings); err != nil {
		return settings, err
	}
	return settings, c.trimReplays()
}

func (c *Crew) apply(settings store.Settings) error {
	if c.config.Apply == nil {
		return nil
	}
	return c.config.Apply(settings)
}
