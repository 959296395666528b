package wording

import (
	"time"

	"omacrew/resources/i18n"
)

// briefest is the least time that is worth a mention.
const briefest = 2 * time.Second

// Duration says how long something has taken. It is empty for a moment.
func Duration(took time.Duration) string {
	switch {
	case took < briefest:
		return ""
	case took < time.Minute:
		return i18n.Sprintf("%d s", int(took.Seconds()))
	case took < time.Hour:
		return i18n.Sprintf("%d min %d s", int(took.Minutes()), int(took.Seconds())%60)
	}
	return i18n.Sprintf("%d h %d min", int(took.Hours()), int(took.Minutes())%60)
}
