package preferences

import (
	"context"
	"path/filepath"
	"strings"
	"time"

	"github.com/diamondburned/gotk4/pkg/glib/v2"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/backup"
	"omacrew/resources/i18n"
	"omacrew/store/bus"
	"omacrew/ui/adw"
	"omacrew/ui/files"
	"omacrew/ui/view"
)

// backups is the group that makes and restores them. The work goes on if the dialog is closed.
type backups struct {
	Group           adw.PreferencesGroup
	Large           adw.SwitchRow
	BackUp, Restore *gtk.ListBoxRow
	Progress        *gtk.ProgressBar

	views    *view.Context
	services Services
}

func addBackups(views *view.Context, services Services, dialog adw.Dialog, page adw.PreferencesPage) {
	b := &backups{views: views, services: services}
	view.Build(uiFiles, "backups.ui", b)
	b.BackUp.Connect("activated", b.backUp)
	b.Restore.Connect("activated", b.restore)
	dialog.ConnectClosed(views.Watch(func(change bus.Event) {
		if change.Concerns(bus.BackupProgressed) {
			b.showProgress()
		}
	}))
	b.showProgress()
	page.Add(b.Group)
}

func (b *backups) showProgress() {
	done, total := b.services.Backups.Progress()
	b.Progress.SetVisible(total > 0)
	b.Progress.SetFraction(float64(done) / float64(max(total, 1)))
	b.Progress.SetText(i18n.Sprintf("%s of %s", glib.FormatSize(uint64(done)), glib.FormatSize(uint64(total))))
}

// backUp does not use a toast, since the person may have looked away for minutes.
func (b *backups) backUp() {
	window, small := view.Window(b.BackUp), !b.Large.Active()
	name := "omacrew-" + time.Now().Format(time.DateOnly) + ".zip"
	files.ChooseDestination(window, i18n.T("Back Up"), name, func(path string) {
		work := func(ctx context.Context) (backup.Made, error) { return b.services.Backups.BackUp(ctx, path, small) }
		view.Async(b.views, work, func(made backup.Made, err error) {
			if err != nil {
				view.Tell(window, i18n.T("Not Backed Up"), err.Error(), nil)
				return
			}
			saved := i18n.Sprintf("Saved %s. The backup does not hold:", glib.FormatSize(uint64(made.Size)))
			view.Tell(window, i18n.T("Backed Up"), saved+"\n\n"+strings.Join(made.Lacks, "\n\n"), nil)
		})
	})
}

func (b *backups) restore() {
	window := view.Window(b.Restore)
	files.ChooseFile(window, i18n.T("Restore"), func(path string) {
		view.Ask(window, view.Question{
			Heading: i18n.Sprintf("Go Back to “%s”?", filepath.Base(path)),
			Body: i18n.T("All work is stopped, and Omacrew starts again with what the backup holds. " +
				"What that replaces is kept among the safety copies."),
			Accept:      i18n.T("_Restore"),
			Destructive: true,
		}, func() {
			actor := b.views.Actor()
			work := func(ctx context.Context) (backup.Restored, error) {
				return b.services.Backups.Restore(ctx, actor, path)
			}
			view.Async(b.views, work, func(_ backup.Restored, err error) {
				if err != nil {
					view.Tell(window, i18n.T("Not Restored"), err.Error(), nil)
				}
			})
		})
	})
}
