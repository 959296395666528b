package thread

import (
	"strings"
	"time"

	"omacrew/resources/i18n"
	"omacrew/store"
)

// maxPlainText is the most that one label lays out. Pango takes about a millisecond for each kilobyte.
const maxPlainText = 24 << 10

// clip keeps the start and the end of a long text.
func clip(text string) string {
	if len(text) <= maxPlainText {
		return text
	}
	head, tail := text[:maxPlainText*2/3], text[len(text)-maxPlainText/3:]
	gap := i18n.Sprintf("[%d KB are not shown]", (len(text)-maxPlainText+999)/1000)
	return strings.ToValidUTF8(head+"\n\n"+gap+"\n\n"+tail, "")
}

// duration says how long an Entry was open.
func duration(entry store.Entry) string {
	switch took := entry.Ended.Local().Sub(entry.Created.Local()); {
	case took < 10*time.Second:
		return i18n.Sprintf("%.1f s", max(took.Seconds(), 0.1))
	case took < time.Minute:
		return i18n.Sprintf("%d s", int(took.Seconds()))
	default:
		return i18n.Sprintf("%d min %d s", int(took.Minutes()), int(took.Seconds())%60)
	}
}
