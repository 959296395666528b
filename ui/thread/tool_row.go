package thread

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/ui/view"
)

// toolRow is a card for a tool call. Its arguments and output are read only while it is open.
type toolRow struct {
	baseRow
	Root                *gtk.Widget
	Toggle              *gtk.ToggleButton
	Icon                *gtk.Image
	Name, Subject, Time *gtk.Label
	Body                *gtk.Box
	Arguments, Output   *gtk.Label

	loader *view.Loader[store.Body]
}

func (f *rowFactory) newToolRow() row {
	r := &toolRow{}
	view.Build("entry-tool.ui", r)
	r.widget = r.Root
	r.loader = view.NewLoader(f.views, func() func() (store.Body, error) {
		id := r.shown.ID
		return func() (store.Body, error) {
			body, err := f.views.Crew.Body(id)
			return store.Body{Arguments: clip(indent(body.Arguments)), Details: clip(strings.TrimRight(body.Details, "\n"))}, err
		}
	}, func(body store.Body, err error) {
		if !view.Failed(r.Root, err) {
			view.SetText(r.Arguments, body.Arguments)
			view.SetText(r.Output, body.Details)
			r.Body.SetVisible(true)
		}
	})
	f.onUnfold(r.Toggle, r.loadBody)
	return r
}

func indent(arguments string) string {
	var indented bytes.Buffer
	if json.Indent(&indented, []byte(arguments), "", "  ") != nil {
		return arguments
	}
	return indented.String()
}

func (r *toolRow) show(entry store.Entry) {
	r.shown = entry
	icon, style, status := "object-select-symbolic", "dimmed", duration(entry)
	switch entry.State {
	case store.EntryOpen:
		icon, style, status = "content-loading-symbolic", "accent", i18n.T("Running")
	case store.EntryFailed:
		icon, style, status = "dialog-warning-symbolic", "error", i18n.T("Failed")
	case store.EntryCutOff:
		icon, status = "process-stop-symbolic", i18n.T("Interrupted")
	case store.EntryDone:
	}
	r.Icon.SetFromIconName(icon)
	r.Icon.SetCSSClasses([]string{style})
	view.SetText(r.Name, entry.Text)
	r.Subject.SetText(view.Plain(entry.Subject))
	view.SetText(r.Time, status)
	view.SetName(r.Toggle, strings.TrimSpace(entry.Text+" "+entry.Subject))
	r.loadBody()
}

func (r *toolRow) loadBody() {
	if r.Toggle.Active() {
		r.loader.Load()
		return
	}
	r.loader.Cancel()
	r.Body.SetVisible(false)
	view.SetText(r.Arguments, "")
	view.SetText(r.Output, "")
}

// place joins neighbouring calls into one card.
func (r *toolRow) place(rows []row, i int) {
	view.SetClass(r.Root, "first", i == 0 || rows[i-1].entry().Kind != store.ToolEntry)
	view.SetClass(r.Root, "last", i == len(rows)-1 || rows[i+1].entry().Kind != store.ToolEntry)
}

func (r *toolRow) reset() { r.Toggle.SetActive(false) }
