// Package composer is where the person writes a Message, with the Thread's queue above it.
package composer

import (
	"embed"

	"github.com/diamondburned/gotk4/pkg/gdk/v4"
	"github.com/diamondburned/gotk4/pkg/gio/v2"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/adw"
	"omacrew/ui/files"
	"omacrew/ui/view"
)

//go:embed *.ui
var uiFiles embed.FS

// Composer is the pane.
type Composer struct {
	Root                 *gtk.Box
	Text                 *gtk.TextView
	Placeholder          *gtk.Label
	AttachmentsArea      *gtk.Widget
	AttachmentsBin       adw.Bin
	Send, Stop, Dictate  *gtk.Button
	DictationBar         *gtk.Widget
	DictationState, Hint *gtk.Label
	Answering            *gtk.Label

	views       *view.Context
	services    Services
	events      Events
	queue       *queue
	suggestions *suggestions
	commands    *commands
	mentions    *mentions
	answering   *answering
	recall      *recall
	attachments *files.Strip
	dictation   *dictation
	// cancel is enabled only during dictation, since it takes Escape from the whole window.
	cancel *gio.SimpleAction

	at *place
	// stored is the draft as last read, for its folder and attachments. Its text lives in the buffer.
	stored store.Draft
	// filling marks changes to the buffer that are not the person's, and loading that the draft has yet to arrive.
	filling, loading bool
	working          bool
}

// Events is what a Composer tells its owner.
type Events struct {
	// Sent is called when a Message has been queued in the Thread that is shown, which may be new.
	Sent func(thread string)
	// NewThread returns the choices and further folders for a Thread that a Message to a Bot begins.
	NewThread func(bot string) NewThread
	// FolderChanged is called when [Composer.Folder] may have changed.
	FolderChanged func()
	// Page asks to scroll the transcript up (-1) or down (1).
	Page func(direction int)
}

// New returns a Composer, and adds its actions to a group.
func New(views *view.Context, services Services, actions gio.ActionMapper, events Events) *Composer {
	c := &Composer{views: views, services: services, events: events, at: &place{}}
	view.Build(uiFiles, "composer.ui", c)
	c.queue = newQueue(views, services, func(text string) { c.insert(c.at, text) })
	c.suggestions = newSuggestions()
	c.commands = &commands{views: views, services: services, text: c.Text, list: c.suggestions}
	c.mentions = &mentions{views: views, services: services, text: c.Text, list: c.suggestions, press: c.keyPressed}
	c.answering = newAnswering(views, services, c.Answering, c.Text)
	c.recall = &recall{views: views, services: services, text: c.Text}
	c.attachments = files.NewStrip(views, 56, c.detach)
	c.AttachmentsBin.SetChild(c.attachments.Root)
	c.Root.Prepend(c.suggestions.Root)
	c.Root.Prepend(c.queue.Root)

	c.Send.ConnectClicked(func() { c.send(views.Actor()) })
	c.Text.Buffer().ConnectChanged(c.edited)
	c.Text.Buffer().NotifyProperty("cursor-position", c.mentions.cursorMoved)
	onKey(c.Text, c.handlesKey, c.keyPressed)
	files.AcceptPaste(c.Text, func() func(files.Incoming) {
		to := c.at
		return func(incoming files.Incoming) { c.attach(to, incoming) }
	})
	view.Action(actions, "attach", func() {
		to := c.at
		files.ChooseFiles(c.Root, i18n.T("Attach Files"), func(paths []string) {
			c.attach(to, files.Incoming{Paths: paths})
		})
	})
	c.offerDictation(actions)
	c.update()
	return c
}

// Update shows the state of the Thread, which works in that folder. Working means that there is something to stop.
func (c *Composer) Update(bot store.Bot, thread store.Thread, folder string, queued []store.Message, working bool) {
	c.working = working
	c.Placeholder.SetText(view.Plain(i18n.Sprintf("Message %s", bot.Name)))
	c.queue.show(thread.ID, queued)
	c.commands.setSource(bot.ID, folder)
	c.mentions.setFolders(append([]string{folder}, thread.MoreFolders...))
	c.mentions.members = bot.Members
	c.answering.setTarget(bot, folder)
	c.update()
}

func (c *Composer) update() {
	noText := c.Text.Buffer().CharCount() == 0
	empty := noText && !c.hasFiles()
	// It keeps its room, since an empty text view that has yet to be laid out asks for none and would clip the caret.
	view.SetClass(c.Placeholder, "covered", !noText)
	c.Send.SetSensitive(!empty)
	c.Send.SetVisible(!empty || !c.working)
	c.Stop.SetVisible(c.working)
	c.attachments.Show(c.stored.Attachments)
	c.AttachmentsArea.SetVisible(len(c.stored.Attachments) > 0)
}

func (c *Composer) hasFiles() bool { return len(c.stored.Attachments) > 0 || c.at.expectsFiles() }

func (c *Composer) edited() {
	c.update()
	typing := !c.filling && !c.recall.filling
	c.commands.update(typing)
	c.mentions.update(typing)
	c.answering.update()
	c.recall.edited()
	if !c.filling && !c.loading {
		c.save()
	}
}

func isEnter(key uint) bool {
	return key == gdk.KEY_Return || key == gdk.KEY_KP_Enter || key == gdk.KEY_ISO_Enter
}

func (c *Composer) handlesKey(key uint) bool {
	return isEnter(key) || key == gdk.KEY_Page_Up || key == gdk.KEY_Page_Down ||
		c.mentions.holdsKey(key) || c.suggestions.handlesKey(key) || c.recall.handlesKey(key)
}

func (c *Composer) keyPressed(key uint) {
	switch {
	case c.mentions.holdsKey(key):
		c.mentions.held = key
	case c.suggestions.handlesKey(key):
		c.suggestions.keyPressed(key)
	case c.recall.handlesKey(key):
		c.recall.keyPressed(key, c.at.shown)
	case key == gdk.KEY_Page_Up:
		c.events.Page(-1)
	case key == gdk.KEY_Page_Down:
		c.events.Page(1)
	case isEnter(key):
		c.send(c.views.Actor())
	}
}
