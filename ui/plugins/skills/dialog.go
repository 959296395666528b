package skills

import (
	"context"
	"errors"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/plugins/skills"
	"omacrew/resources/i18n"
	"omacrew/ui/adw"
	"omacrew/ui/files"
	"omacrew/ui/plugins/recipients"
	"omacrew/ui/view"
)

// dialog leads from a source to the Skill in it, and shows a Skill, installed or not.
type dialog struct {
	Root                             view.Sheet
	Pages                            *gtk.Stack
	Back, Install, Browse, Go, Retry *gtk.Button
	Refusal                          adw.Banner
	Source                           adw.EntryRow
	Failure                          adw.StatusPage
	Choices                          *gtk.ListBox

	Tabs                                 *gtk.Widget
	Overview                             *gtk.ScrolledWindow
	Description, Trouble, Files, Caution *gtk.Label
	From, Agents, Use, Updated, Path     adw.ActionRow
	FileGroup                            *gtk.Widget
	Text                                 *gtk.TextView

	views    *view.Context
	services Services
	parent   *gtk.Box
	choices  *view.List[string, *line]
	// trail holds the pages that Back returns to.
	trail   []string
	preview *skills.Preview
	retry   func()
	stop    context.CancelFunc
}

func newDialog(views *view.Context, services Services, parent *gtk.Box) *dialog {
	d := &dialog{views: views, services: services, parent: parent, stop: func() {}}
	view.Build(uiFiles, "skill-dialog.ui", d)
	d.choices = newLines(d.Choices)
	proceed := func() {
		if d.Go.Sensitive() {
			d.trail = []string{"form"}
			d.inspect(d.Source.Text(), "")
		}
	}
	d.Source.ConnectChanged(func() { d.Go.SetSensitive(strings.TrimSpace(d.Source.Text()) != "") })
	d.Source.Connect("entry-activated", proceed)
	d.Go.ConnectClicked(proceed)
	d.Browse.ConnectClicked(func() {
		files.ChooseFolder(d.Root, i18n.T("Choose a Skill’s Folder"), func(path string) {
			d.Source.SetText(path)
			proceed()
		})
	})
	d.Back.ConnectClicked(d.back)
	d.Retry.ConnectClicked(func() { d.retry() })
	d.Install.ConnectClicked(d.askToInstall)
	d.Root.ConnectClosed(func() {
		d.stop()
		d.preview = nil
	})
	return d
}

func (d *dialog) back() {
	if len(d.trail) == 0 {
		d.Root.Close()
		return
	}
	last := len(d.trail) - 1
	page := d.trail[last]
	d.trail = d.trail[:last]
	d.Root.SetTitle(i18n.T("Add a Skill"))
	d.turnTo(page)
}

// turnTo drops whatever the page before was waiting for or offering.
func (d *dialog) turnTo(page string) {
	d.stop()
	d.preview = nil
	d.Install.SetVisible(false)
	d.Refusal.SetRevealed(false)
	d.Pages.SetVisibleChildName(page)
	d.Pages.ChildFocus(gtk.DirTabForward)
}

func (d *dialog) present(title, page string) {
	d.trail = nil
	d.Root.SetTitle(view.Plain(title))
	d.Root.Present(d.parent)
	d.turnTo(page)
}

func (d *dialog) askSource() {
	d.Source.SetText("")
	d.present(i18n.T("Add a Skill"), "form")
	d.Source.GrabFocus()
}

func (d *dialog) showHit(hit skills.Hit) {
	d.present(hit.Name, "busy")
	d.inspect(hit.ID, "")
}

func (d *dialog) showEntry(e skills.Entry) {
	d.present(e.Name, "busy")
	d.stop = view.Async(d.views, func(context.Context) (skills.Details, error) { return e.Details(), nil },
		func(details skills.Details, _ error) { d.showDetails(details) })
}

func (d *dialog) inspect(source, choice string) {
	d.turnTo("busy")
	d.retry = func() { d.inspect(source, choice) }
	d.stop = view.Async(d.views, func(ctx context.Context) (*skills.Preview, error) {
		return d.services.Skills.Inspect(ctx, source, choice)
	}, func(preview *skills.Preview, err error) {
		var several *skills.SeveralError
		switch {
		case errors.As(err, &several):
			d.showChoices(source, several.Choices)
		case err != nil:
			d.Failure.SetDescription(view.Escape(err.Error()))
			d.turnTo("failed")
		default:
			d.showDetails(preview.Details)
			d.preview = preview
			d.Install.SetSensitive(true)
			d.Install.SetVisible(true)
		}
	})
}

func (d *dialog) showChoices(source string, choices []skills.Choice) {
	named := map[string]int{}
	for _, choice := range choices {
		named[choice.Name]++
	}
	for i, l := range d.choices.Set(view.Keys(choices, func(c skills.Choice) string { return c.Folder })) {
		choice := choices[i]
		if named[choice.Name] > 1 {
			choice.Description = view.Dotted(choice.Folder, choice.Description)
		}
		showEntry(l.Root, l.Trouble, skills.Entry{Name: choice.Name, Description: choice.Description})
		l.open = func() {
			d.trail = append(d.trail, "choices")
			d.inspect(source, choice.Folder)
		}
	}
	d.turnTo("choices")
}

// askToInstall leaves a Skill that is installed again with the Bots that had it.
func (d *dialog) askToInstall() {
	preview := d.preview
	if preview == nil {
		return
	}
	check := func() ([]string, error) {
		if d.services.Skills.Has(preview.Name) {
			return nil, nil
		}
		return []string{preview.Name}, nil
	}
	recipients.Ask(d.views, d.services.Recipients, d.Root, check, func(answer recipients.Answer, err error) {
		if !d.refused(err) {
			d.install(preview, answer)
		}
	})
}

func (d *dialog) install(preview *skills.Preview, answer recipients.Answer) {
	d.Install.SetSensitive(false)
	view.Async(d.views, func(context.Context) (struct{}, error) {
		return struct{}{}, answer.Add(func() ([]string, error) {
			entry, err := d.services.Skills.Install(answer.Actor, preview)
			if err != nil {
				return nil, err
			}
			return []string{entry.Key}, nil
		})
	}, func(_ struct{}, err error) {
		if d.preview == preview { // it is still what the dialog shows
			d.Install.SetSensitive(true)
			if d.refused(err) {
				return
			}
			d.Root.Close()
		}
		if !view.Failed(d.parent, err) {
			view.Toast(d.parent, i18n.Sprintf("Installed “%s”", preview.Name))
		}
	})
}

func (d *dialog) refused(err error) bool {
	if err != nil {
		d.Refusal.SetTitle(view.Plain(err.Error()))
	}
	d.Refusal.SetRevealed(err != nil)
	return err != nil
}
