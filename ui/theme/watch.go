package theme

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"

	"omacrew/resources/i18n"
)

// settleTime lets the steps of one switch, or of one save in an editor, count as one change.
const settleTime = 50 * time.Millisecond

// Watch calls changed, on the caller's goroutine, whenever [Load] may give something new: after a switch, after an
// edit of the palette, and once when the watch is in place, so that nothing since an earlier Load is missed.
// It returns nil when ctx ends, and at once without Omarchy.
func Watch(ctx context.Context, home string, changed func()) error {
	all := installations(home)
	at := slices.IndexFunc(all, func(i installation) bool { return exists(i.paletteFile()) })
	if at < 0 {
		at = slices.IndexFunc(all, func(i installation) bool { return exists(i.current) })
	}
	if at < 0 {
		return nil
	}
	if err := all[at].watch(ctx, changed); err != nil {
		return i18n.Errorf("Could not follow the Omarchy theme in %s: %w", all[at].current, err)
	}
	return nil
}

func (i installation) watch(ctx context.Context, changed func()) error {
	watcher, err := fsnotify.NewWatcher()
	if err != nil {
		return err
	}
	defer watcher.Close()
	// A switch deletes the theme's folder and renames another into its place, so only a watch on the parent lasts.
	if err := watcher.Add(i.current); err != nil {
		return err
	}
	settled := time.NewTimer(0)
	defer settled.Stop()
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-watcher.Events:
			settled.Reset(settleTime)
		case err := <-watcher.Errors:
			slog.Debug("lost events of the Omarchy theme", "error", err)
			settled.Reset(settleTime)
		case <-settled.C:
			if err := watcher.Add(i.themeDir()); err != nil && !isAbsent(err) {
				return err
			}
			// Halfway through a switch there is no theme, and reporting that would flash Adwaita's colours.
			if exists(i.paletteFile()) {
				changed()
			}
		}
	}
}
