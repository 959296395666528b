package thread

import (
	"time"

	"omacrew/resources/i18n"
	"omacrew/store"
)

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
