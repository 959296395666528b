package view

import (
	"os"
	"slices"
	"strings"
	"time"

	"github.com/diamondburned/gotk4/pkg/glib/v2"

	"omacrew/resources/i18n"
	"omacrew/store"
)

// When names a moment as briefly as its age allows.
func When(moment store.Time) string {
	then, now := moment.Local(), time.Now()
	today := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, time.Local)
	// Translators: a format of g_date_time_format.
	format := i18n.T("%-d %b %Y")
	switch {
	case !then.Before(today.AddDate(0, 0, 1)): // the clock has been set back
	case !then.Before(today):
		// Translators: a format of g_date_time_format.
		format = i18n.T("%H:%M")
	case !then.Before(today.AddDate(0, 0, -1)):
		return i18n.T("Yesterday")
	case !then.Before(today.AddDate(0, 0, -6)):
		// Translators: a format of g_date_time_format.
		format = i18n.T("%a")
	case then.Year() == now.Year():
		// Translators: a format of g_date_time_format.
		format = i18n.T("%-d %b")
	}
	return glib.NewDateTimeFromUnixLocal(then.Unix()).Format(format)
}

// ShortPath writes the home folder as ~.
func ShortPath(path string) string {
	home, err := os.UserHomeDir()
	if below, ok := strings.CutPrefix(path+"/", home+"/"); ok && err == nil {
		return strings.TrimSuffix("~/"+below, "/")
	}
	return path
}

// Clock names a time of day, with its date unless that is today.
func Clock(moment time.Time) string {
	// Translators: a format of g_date_time_format.
	format := i18n.T("%H:%M on %a %-d %b")
	if moment.Local().Format(time.DateOnly) == time.Now().Format(time.DateOnly) {
		// Translators: a format of g_date_time_format.
		format = i18n.T("%H:%M")
	}
	return glib.NewDateTimeFromUnixLocal(moment.Unix()).Format(format)
}

// MaxPlainText is the most that one label lays out. Pango takes about a millisecond for each kilobyte.
const MaxPlainText = 24 << 10

// Clip keeps the start and the end of a long text.
func Clip(text string) string {
	if len(text) <= MaxPlainText {
		return text
	}
	head, tail := text[:MaxPlainText*2/3], text[len(text)-MaxPlainText/3:]
	gap := i18n.Sprintf("[%d KB are not shown]", (len(text)-MaxPlainText+999)/1000)
	return strings.ToValidUTF8(head+"\n\n"+gap+"\n\n"+tail, "")
}

// Dotted joins the parts that are not empty.
func Dotted(parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " · ")
}

// MarkedName is a Bot's name, which also says if it has no sandbox.
func MarkedName(bot store.Bot) string {
	if !bot.FullAccess {
		return bot.Name
	}
	return i18n.Sprintf("%s (Full Access)", bot.Name)
}

// FileName makes a path from a Bot fit to show: on one line, and with nothing that could disguise it.
func FileName(path string) string { return Revealed(strings.ReplaceAll(Plain(path), "\n", "␊")) }
