package manage

import (
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/bots"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/store/bus"
	"omacrew/ui/adw"
	"omacrew/ui/view"
)

type memoryDialog struct {
	Dialog  adw.Dialog
	Problem adw.Banner
	Text    *gtk.TextView
	Size    *gtk.Label
	Save    *gtk.Button

	// base is the Memory that the person's edits started from.
	base string
}

// editMemory opens a Bot's Memory. The text follows the Bot's own edits until the person types. Saving merges the
// person's edits with those that the Bot has made since.
func editMemory(views *view.Context, services Services, parent gtk.Widgetter, bot store.Bot) {
	d := &memoryDialog{}
	view.Build(uiFiles, "memory-dialog.ui", d)
	d.Dialog.SetTitle(view.Plain(i18n.Sprintf("%s’s Memory", bot.Name)))
	d.Text.Buffer().ConnectChanged(d.edited)
	loader := view.NewLoader(views, func() func() (string, error) {
		return func() (string, error) { return services.Store.Memory(bot.ID) }
	}, func(memory string, err error) {
		if !view.Failed(parent, err) && view.BufferText(d.Text) == d.base {
			d.base = view.Plain(memory)
			d.Text.Buffer().SetText(d.base)
			d.Text.SetEditable(true)
			d.edited()
		}
	})
	loader.Load()
	d.Dialog.ConnectClosed(views.Watch(func(change bus.Event) {
		if change.Kind == bus.MemoryChanged && change.Bot == bot.ID {
			loader.Load()
		}
	}))
	view.AskBeforeDiscarding(d.Dialog)
	d.Save.ConnectClicked(func() {
		base, edited := d.base, view.BufferText(d.Text)
		save := func() (string, error) { return services.Memories.SaveMemory(bot.ID, base, edited) }
		view.Write(views, save, func(_ string, err error) {
			if err != nil {
				view.ShowProblem(d.Problem, err)
				return
			}
			d.Dialog.ForceClose()
		})
	})
	d.Dialog.Present(parent)
}

func (d *memoryDialog) edited() {
	text := view.BufferText(d.Text)
	d.Dialog.SetCanClose(text == d.base)
	d.Save.SetSensitive(text != d.base)
	d.Problem.SetRevealed(false)
	d.Size.SetText(i18n.Sprintf("%.1f of %d KiB", float64(len(text))/1024, bots.MaxMemory>>10))
	view.SetClass(d.Size, "error", len(text) > bots.MaxMemory)
}
