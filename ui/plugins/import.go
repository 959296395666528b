package plugins

import (
	"context"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/plugins"
	"omacrew/resources/i18n"
	"omacrew/ui/files"
	"omacrew/ui/plugins/recipients"
	"omacrew/ui/view"
)

// importer takes pasted text or a file. A file is never shown, since it may hold secrets.
type importer struct {
	Dialog             view.Sheet
	Text               *gtk.TextView
	Outcome            *gtk.ScrolledWindow
	Problems, Notes    *gtk.Label
	File, Save, Cancel *gtk.Button

	views    *view.Context
	services Services
	parent   gtk.Widgetter
}

func showImport(views *view.Context, services Services, parent gtk.Widgetter) {
	d := &importer{views: views, services: services, parent: parent}
	view.Build(uiFiles, "plugin-import.ui", d)
	d.Save.ConnectClicked(func() {
		text := view.BufferText(d.Text)
		d.ask(func() (string, error) { return text, nil })
	})
	d.File.ConnectClicked(func() {
		files.ChooseFile(d.File, i18n.T("Import MCP Servers"), func(path string) {
			d.ask(func() (string, error) { return plugins.ReadImport(path) })
		})
	})
	d.Dialog.Present(parent)
}

// ask asks which Bots get the new servers in a text, and then imports it. Read runs off the main thread.
func (d *importer) ask(read func() (string, error)) {
	var text string
	check := func() (names []string, err error) {
		text, err = read()
		if err != nil {
			return nil, err
		}
		return d.services.Plugins.NewIn(text)
	}
	recipients.Ask(d.views, d.services.Recipients, d.Dialog, check, func(answer recipients.Answer, err error) {
		if err != nil {
			d.tell(err.Error(), "")
			return
		}
		d.run(text, answer)
	})
}

// run leaves a server that it replaces with the Bots that had it.
func (d *importer) run(text string, answer recipients.Answer) {
	d.Save.SetSensitive(false)
	view.Async(d.views, func(ctx context.Context) ([]plugins.Imported, error) {
		var outcomes []plugins.Imported
		err := answer.Add(func() (keys []string, err error) {
			outcomes, err = d.services.Plugins.Import(ctx, answer.Actor, text)
			for _, outcome := range outcomes {
				if outcome.Err == nil && !outcome.Replaced {
					keys = append(keys, outcome.ID)
				}
			}
			return keys, err
		})
		return outcomes, err
	}, func(outcomes []plugins.Imported, err error) {
		d.Save.SetSensitive(true)
		if err != nil {
			d.tell(err.Error(), "")
			return
		}
		d.show(outcomes)
	})
}

// show closes the dialog, unless there is something to read.
func (d *importer) show(outcomes []plugins.Imported) {
	var problems, notes []string
	for _, outcome := range outcomes {
		if outcome.Err != nil {
			problems = append(problems, i18n.Sprintf("“%s” was not imported. %s", outcome.Name, outcome.Err))
		}
		if len(outcome.Notes) > 0 {
			// Translators: the name of an MCP server that was imported, and remarks on its settings.
			notes = append(notes, i18n.Sprintf("“%s”: %s", outcome.Name, strings.Join(outcome.Notes, " ")))
		}
	}
	imported := i18n.Plural("%d server was imported.", "%d servers were imported.", len(outcomes)-len(problems))
	if len(problems) == 0 {
		d.Text.Buffer().SetText("")
	}
	if len(problems)+len(notes) == 0 {
		d.Dialog.Close()
		view.Toast(d.parent, imported)
		return
	}
	d.tell(strings.Join(problems, "\n"), strings.Join(append([]string{imported}, notes...), "\n"))
	d.Cancel.SetLabel(i18n.T("_Close")) // what was imported stays
}

func (d *importer) tell(problems, notes string) {
	view.SetText(d.Problems, view.Clip(problems))
	view.SetText(d.Notes, view.Clip(notes))
	d.Outcome.SetVisible(true)
}
