package plugins

import (
	"context"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/plugins"
	"omacrew/resources/i18n"
	"omacrew/ui/adw"
	"omacrew/ui/files"
	"omacrew/ui/view"
)

// importer takes pasted JSON or a file. A file is never shown, since it may hold secrets.
type importer struct {
	Dialog     adw.Dialog
	Text       *gtk.TextView
	Problems   *gtk.Label
	File, Save *gtk.Button

	views  *view.Context
	parent gtk.Widgetter
}

func showImport(views *view.Context, parent gtk.Widgetter) {
	d := &importer{views: views, parent: parent}
	view.Build("plugin-import.ui", d)
	d.Save.ConnectClicked(func() {
		text := view.BufferText(d.Text)
		d.run(func(ctx context.Context) ([]plugins.Imported, error) { return views.Plugins.Import(ctx, text) })
	})
	d.File.ConnectClicked(func() {
		files.ChooseFile(d.File, i18n.T("Import MCP Servers"), func(path string) {
			d.run(func(ctx context.Context) ([]plugins.Imported, error) { return views.Plugins.ImportFile(ctx, path) })
		})
	})
	d.Dialog.Present(parent)
}

func (d *importer) run(work func(context.Context) ([]plugins.Imported, error)) {
	if err := d.views.Host.MayGrant(); err != nil {
		view.SetText(d.Problems, err.Error())
		return
	}
	d.Save.SetSensitive(false)
	view.Async(d.views, work, func(outcomes []plugins.Imported, err error) {
		d.Save.SetSensitive(true)
		var problems []string
		for _, outcome := range outcomes {
			if outcome.Err != nil {
				problems = append(problems, i18n.Sprintf("“%s” was not imported. %s", outcome.Name, outcome.Err))
			}
		}
		imported := i18n.Plural("%d server was imported.", "%d servers were imported.", len(outcomes)-len(problems))
		switch {
		case err != nil:
			view.SetText(d.Problems, err.Error())
		case len(problems) > 0:
			view.SetText(d.Problems, view.Clip(imported+"\n"+strings.Join(problems, "\n")))
		default:
			d.Text.Buffer().SetText("")
			d.Dialog.Close()
			view.Toast(d.parent, imported)
		}
	})
}
