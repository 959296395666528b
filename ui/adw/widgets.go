package adw

// #include <adwaita.h>
import "C"

import (
	"runtime"
	"unsafe"

	coreglib "github.com/diamondburned/gotk4/pkg/core/glib"
	"github.com/diamondburned/gotk4/pkg/gdk/v4"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"
	"github.com/diamondburned/gotk4/pkg/pango"
)

// ActionRow is an AdwActionRow. Declare it with use-markup off.
type ActionRow struct{ *gtk.Widget }

// SetTitle sets the title.
func (r ActionRow) SetTitle(title string) { r.SetObjectProperty("title", title) }

// SetSubtitle sets the subtitle.
func (r ActionRow) SetSubtitle(subtitle string) { r.SetObjectProperty("subtitle", subtitle) }

// ExpanderRow is an AdwExpanderRow. Declare it with use-markup off.
type ExpanderRow struct{ *gtk.Widget }

// SetTitle sets the title.
func (r ExpanderRow) SetTitle(title string) { r.SetObjectProperty("title", title) }

// SetSubtitle sets the subtitle.
func (r ExpanderRow) SetSubtitle(subtitle string) { r.SetObjectProperty("subtitle", subtitle) }

// SetExpanded shows or hides the rows below it.
func (r ExpanderRow) SetExpanded(expanded bool) { r.SetObjectProperty("expanded", expanded) }

// AddRow appends one of the rows below it.
func (r ExpanderRow) AddRow(row gtk.Widgetter) {
	C.adw_expander_row_add_row((*C.AdwExpanderRow)(native(r)), (*C.GtkWidget)(native(row)))
	runtime.KeepAlive(r)
	runtime.KeepAlive(row)
}

// EntryRow is an AdwEntryRow or an AdwPasswordEntryRow.
type EntryRow struct{ *gtk.Widget }

// SetTitle sets the title, which is Pango markup.
func (r EntryRow) SetTitle(title string) { r.SetObjectProperty("title", title) }

// Text is what has been typed.
func (r EntryRow) Text() string { return r.ObjectProperty("text").(string) }

// SetText replaces what has been typed.
func (r EntryRow) SetText(text string) { r.SetObjectProperty("text", text) }

// ConnectChanged calls f when the text has changed.
func (r EntryRow) ConnectChanged(f func()) { r.Connect("changed", f) }

// ConnectEntryActivated calls f when Enter is pressed in the row.
func (r EntryRow) ConnectEntryActivated(f func()) { r.Connect("entry-activated", f) }

// SwitchRow is an AdwSwitchRow.
type SwitchRow struct{ *gtk.Widget }

// Active reports whether the switch is on.
func (r SwitchRow) Active() bool { return r.ObjectProperty("active").(bool) }

// SetActive turns the switch on or off.
func (r SwitchRow) SetActive(active bool) { r.SetObjectProperty("active", active) }

// ConnectToggled calls f when the switch has been turned.
func (r SwitchRow) ConnectToggled(f func()) { r.NotifyProperty("active", f) }

// Avatar is an AdwAvatar.
type Avatar struct{ *gtk.Widget }

// Size is the diameter in pixels.
func (a Avatar) Size() int { return a.ObjectProperty("size").(int) }

// SetCustomImage sets the picture.
func (a Avatar) SetCustomImage(picture *gdk.MemoryTexture) {
	C.adw_avatar_set_custom_image((*C.AdwAvatar)(native(a)), (*C.GdkPaintable)(native(picture)))
	runtime.KeepAlive(a)
	runtime.KeepAlive(picture)
}

// Banner is an AdwBanner. Declare it with use-markup off.
type Banner struct{ *gtk.Widget }

// SetTitle sets the text.
func (b Banner) SetTitle(title string) { b.SetObjectProperty("title", title) }

// SetButtonLabel sets the text of its button.
func (b Banner) SetButtonLabel(label string) { b.SetObjectProperty("button-label", label) }

// SetRevealed shows or hides the banner.
func (b Banner) SetRevealed(revealed bool) { b.SetObjectProperty("revealed", revealed) }

// ConnectButtonClicked calls f for each click on its button.
func (b Banner) ConnectButtonClicked(f func()) { b.Connect("button-clicked", f) }

// Bin is an AdwBin.
type Bin struct{ *gtk.Widget }

// SetChild sets the one child.
func (b Bin) SetChild(child gtk.Widgetter) { b.SetObjectProperty("child", child) }

// Clear removes the child.
func (b Bin) Clear() {
	C.adw_bin_set_child((*C.AdwBin)(native(b)), nil)
	runtime.KeepAlive(b)
}

// OverlaySplitView is an AdwOverlaySplitView.
type OverlaySplitView struct{ *gtk.Widget }

// SplitViewAround returns the one that a widget is in, if any.
func SplitViewAround(widget gtk.Widgetter) (split OverlaySplitView, found bool) {
	around := gtk.BaseWidget(widget).Ancestor(coreglib.Type(C.adw_overlay_split_view_get_type()))
	if around == nil {
		return split, false
	}
	return OverlaySplitView{gtk.BaseWidget(around)}, true
}

// ShowsSidebar reports whether the sidebar is in view.
func (v OverlaySplitView) ShowsSidebar() bool { return v.ObjectProperty("show-sidebar").(bool) }

// Collapsed reports whether the sidebar lies over the content.
func (v OverlaySplitView) Collapsed() bool { return v.ObjectProperty("collapsed").(bool) }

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

// ToastOverlay is an AdwToastOverlay.
type ToastOverlay struct{ *gtk.Widget }

// SetChild sets what the toasts lie over.
func (o ToastOverlay) SetChild(child gtk.Widgetter) { o.SetObjectProperty("child", child) }

// Clear removes the child.
func (o ToastOverlay) Clear() {
	C.adw_toast_overlay_set_child((*C.AdwToastOverlay)(native(o)), nil)
	runtime.KeepAlive(o)
}

// AddToast shows a toast with that plain text.
func (o ToastOverlay) AddToast(text string) {
	// The stock title is one line, which would cut an error short.
	label := gtk.NewLabel(text)
	label.SetWrap(true)
	label.SetWrapMode(pango.WrapWordChar)
	label.SetMaxWidthChars(60)
	label.SetMarginTop(6)
	label.SetMarginBottom(6)
	toast := C.adw_toast_new((*C.char)(unsafe.Pointer(new(byte))))
	C.adw_toast_set_custom_title(toast, (*C.GtkWidget)(native(label)))
	C.adw_toast_set_timeout(toast, C.guint(min(5+len(text)/25, 20)))
	C.adw_toast_overlay_dismiss_all((*C.AdwToastOverlay)(native(o)))
	C.adw_toast_overlay_add_toast((*C.AdwToastOverlay)(native(o)), toast)
	runtime.KeepAlive(label)
	runtime.KeepAlive(o)
}

// PreferencesPage is an AdwPreferencesPage.
type PreferencesPage struct{ *gtk.Widget }

// Add puts a group below the others.
func (p PreferencesPage) Add(group PreferencesGroup) {
	C.adw_preferences_page_add((*C.AdwPreferencesPage)(native(p)), (*C.AdwPreferencesGroup)(native(group)))
	runtime.KeepAlive(p)
	runtime.KeepAlive(group)
}

// PreferencesGroup is an AdwPreferencesGroup.
type PreferencesGroup struct{ *gtk.Widget }

// SetTitle sets the heading.
func (g PreferencesGroup) SetTitle(markup string) { g.SetObjectProperty("title", markup) }

// SetDescription sets the text below the heading.
func (g PreferencesGroup) SetDescription(markup string) { g.SetObjectProperty("description", markup) }

// SetHeaderSuffix puts a widget beside the heading.
func (g PreferencesGroup) SetHeaderSuffix(suffix gtk.Widgetter) {
	g.SetObjectProperty("header-suffix", suffix)
}

// Add appends a row. Any other widget goes below all the rows.
func (g PreferencesGroup) Add(child gtk.Widgetter) {
	C.adw_preferences_group_add((*C.AdwPreferencesGroup)(native(g)), (*C.GtkWidget)(native(child)))
	runtime.KeepAlive(g)
	runtime.KeepAlive(child)
}

// ComboRow is an AdwComboRow.
type ComboRow struct{ *gtk.Widget }

// SetModel sets the choices.
func (r ComboRow) SetModel(choices *gtk.StringList) {
	C.adw_combo_row_set_model((*C.AdwComboRow)(native(r)), (*C.GListModel)(native(choices)))
	runtime.KeepAlive(r)
	runtime.KeepAlive(choices)
}

// Selected is the position of the choice.
func (r ComboRow) Selected() uint {
	defer runtime.KeepAlive(r)
	return uint(C.adw_combo_row_get_selected((*C.AdwComboRow)(native(r))))
}

// SetSelected makes a choice by its position.
func (r ComboRow) SetSelected(position uint) {
	C.adw_combo_row_set_selected((*C.AdwComboRow)(native(r)), C.guint(position))
	runtime.KeepAlive(r)
}

// ConnectSelected calls f when the choice has changed.
func (r ComboRow) ConnectSelected(f func()) { r.NotifyProperty("selected", f) }

// SetSubtitle sets the subtitle. The row must have use-markup off.
func (r ComboRow) SetSubtitle(subtitle string) { r.SetObjectProperty("subtitle", subtitle) }

// ToggleGroup is an AdwToggleGroup.
type ToggleGroup struct{ *gtk.Widget }

// Active is the position of the toggle that is.
func (g ToggleGroup) Active() uint {
	defer runtime.KeepAlive(g)
	return uint(C.adw_toggle_group_get_active((*C.AdwToggleGroup)(native(g))))
}

// SetActive chooses a toggle by its position.
func (g ToggleGroup) SetActive(position uint) {
	C.adw_toggle_group_set_active((*C.AdwToggleGroup)(native(g)), C.guint(position))
	runtime.KeepAlive(g)
}

// ConnectActive calls f when another toggle has become active.
func (g ToggleGroup) ConnectActive(f func()) { g.NotifyProperty("active", f) }

// WrapBox is an AdwWrapBox.
type WrapBox struct{ *gtk.Widget }

// InsertChildAfter adds a child after sibling, or first if that is nil.
func (b WrapBox) InsertChildAfter(child, sibling gtk.Widgetter) {
	var after unsafe.Pointer
	if sibling != nil {
		after = native(sibling)
	}
	C.adw_wrap_box_insert_child_after((*C.AdwWrapBox)(native(b)), (*C.GtkWidget)(native(child)), (*C.GtkWidget)(after))
	runtime.KeepAlive(b)
	runtime.KeepAlive(child)
}

// Remove removes a child.
func (b WrapBox) Remove(child gtk.Widgetter) {
	C.adw_wrap_box_remove((*C.AdwWrapBox)(native(b)), (*C.GtkWidget)(native(child)))
	runtime.KeepAlive(b)
	runtime.KeepAlive(child)
}

// Clamp is an AdwClamp.
type Clamp struct{ *gtk.Widget }

// SetMaximumSize limits the child to that many pixels, with no easing towards it.
func (c Clamp) SetMaximumSize(size int) {
	c.SetObjectProperty("maximum-size", size)
	c.SetObjectProperty("tightening-threshold", size)
}

// Breakpoint is an AdwBreakpoint.
type Breakpoint struct{ *coreglib.Object }

// ConnectApply calls f when the breakpoint has taken effect.
func (b Breakpoint) ConnectApply(f func()) { b.Connect("apply", f) }

// ConnectUnapply calls f when the breakpoint no longer holds, before another takes effect.
func (b Breakpoint) ConnectUnapply(f func()) { b.Connect("unapply", f) }
