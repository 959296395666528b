package adw

import "github.com/diamondburned/gotk4/pkg/gtk/v4"

// ActionRow is an AdwActionRow. Declare it with use-markup off.
type ActionRow struct{ *gtk.Widget }

// SetTitle sets the title.
func (r ActionRow) SetTitle(title string) { r.SetObjectProperty("title", title) }

// SetSubtitle sets the subtitle.
func (r ActionRow) SetSubtitle(subtitle string) { r.SetObjectProperty("subtitle", subtitle) }

// EntryRow is an AdwEntryRow or an AdwPasswordEntryRow.
type EntryRow struct{ *gtk.Widget }

// Text is what has been typed.
func (r EntryRow) Text() string { return r.ObjectProperty("text").(string) }

// SetText replaces what has been typed.
func (r EntryRow) SetText(text string) { r.SetObjectProperty("text", text) }

// ConnectChanged calls f when the text has changed.
func (r EntryRow) ConnectChanged(f func()) { r.Connect("changed", f) }

// SwitchRow is an AdwSwitchRow.
type SwitchRow struct{ *gtk.Widget }

// Active reports whether the switch is on.
func (r SwitchRow) Active() bool { return r.ObjectProperty("active").(bool) }

// SetActive turns the switch on or off.
func (r SwitchRow) SetActive(active bool) { r.SetObjectProperty("active", active) }

// Avatar is an AdwAvatar.
type Avatar struct{ *gtk.Widget }

// SetText sets the name that the initials and the colour come from.
func (a Avatar) SetText(text string) { a.SetObjectProperty("text", text) }

// Banner is an AdwBanner. Declare it with use-markup off.
type Banner struct{ *gtk.Widget }

// SetTitle sets the text.
func (b Banner) SetTitle(title string) { b.SetObjectProperty("title", title) }

// SetRevealed shows or hides the banner.
func (b Banner) SetRevealed(revealed bool) { b.SetObjectProperty("revealed", revealed) }

// Bin is an AdwBin.
type Bin struct{ *gtk.Widget }

// SetChild sets the one child.
func (b Bin) SetChild(child gtk.Widgetter) { b.SetObjectProperty("child", child) }

// OverlaySplitView is an AdwOverlaySplitView.
type OverlaySplitView struct{ *gtk.Widget }

// Collapsed reports whether the sidebar lies over the content.
func (v OverlaySplitView) Collapsed() bool { return v.ObjectProperty("collapsed").(bool) }

// ConnectCollapsedChanged calls f when the view folds or unfolds.
func (v OverlaySplitView) ConnectCollapsedChanged(f func()) { v.NotifyProperty("collapsed", f) }

// SetShowSidebar shows or hides the sidebar.
func (v OverlaySplitView) SetShowSidebar(show bool) { v.SetObjectProperty("show-sidebar", show) }

// StatusPage is an AdwStatusPage.
type StatusPage struct{ *gtk.Widget }

// SetTitle sets the title, as plain text.
func (p StatusPage) SetTitle(title string) { p.SetObjectProperty("title", title) }

// SetDescription sets the description, which is Pango markup.
func (p StatusPage) SetDescription(markup string) { p.SetObjectProperty("description", markup) }

// SetIconName sets the icon.
func (p StatusPage) SetIconName(name string) { p.SetObjectProperty("icon-name", name) }

// WindowTitle is an AdwWindowTitle.
type WindowTitle struct{ *gtk.Widget }

// SetTitle sets the title, as plain text.
func (t WindowTitle) SetTitle(title string) { t.SetObjectProperty("title", title) }

// SetSubtitle sets the subtitle, as plain text.
func (t WindowTitle) SetSubtitle(subtitle string) { t.SetObjectProperty("subtitle", subtitle) }
