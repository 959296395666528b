package crew

import (
	"slices"

	"omacrew/store"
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
	return settings, c.config.Store.SetSettings(settings)
}
