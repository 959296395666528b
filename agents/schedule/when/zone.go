package when

import (
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"omacrew/resources/i18n"
)

const zoneFolder = "/usr/share/zoneinfo"

// Zone finds a time zone by its IANA name, in any case. An empty name is the person's own zone.
func Zone(typed string) (*time.Location, error) {
	name := strings.Join(strings.Fields(typed), "_")
	if name == "" {
		return time.Local, nil
	}
	zone, err := time.LoadLocation(name)
	if err != nil {
		zone, err = time.LoadLocation(spellingOf(name))
	}
	if err != nil {
		return nil, i18n.Errorf("There is no time zone “%.200s”. Use a name such as Europe/Paris.", typed)
	}
	return zone, nil
}

// spellingOf returns the name as the system's files have it, or unchanged if they have no such zone.
func spellingOf(name string) string {
	spelt := ""
	for part := range strings.SplitSeq(name, "/") {
		entries, _ := os.ReadDir(path.Join(zoneFolder, spelt)) // which then has no such zone
		found := slices.IndexFunc(
			entries,
			func(entry os.DirEntry) bool { return strings.EqualFold(entry.Name(), part) },
		)
		if found < 0 {
			return name
		}
		spelt = path.Join(spelt, entries[found].Name())
	}
	return spelt
}

// Offset is how far the zone of a time is ahead of UTC at that time.
func Offset(t time.Time) time.Duration {
	_, seconds := t.Zone()
	return time.Duration(seconds) * time.Second
}

// onTheWall is what a clock in the zone of t shows, written as UTC, which has no daylight saving.
func onTheWall(t time.Time) time.Time { return t.UTC().Add(Offset(t)) }

// reached is when the clocks of a zone first reach a time that [onTheWall] could give. For one that they skip, that is
// the moment of the jump.
func reached(wall time.Time, zone *time.Location) time.Time {
	byOldOffset := wall.Add(-Offset(wall.Add(-Day).In(zone))).In(zone)
	if onTheWall(byOldOffset).Equal(wall) {
		return byOldOffset
	}
	byNewOffset := wall.Add(-Offset(wall.Add(Day).In(zone))).In(zone)
	if onTheWall(byNewOffset).Equal(wall) {
		return byNewOffset
	}
	jump, _ := byOldOffset.ZoneBounds()
	return jump
}

// Add adds a length to a time. Whole days are added as [AddDays] does.
func Add(t time.Time, length time.Duration) time.Time {
	if length == 0 || length%Day != 0 {
		return t.Add(length)
	}
	return AddDays(t, int(length/Day))
}

// AddDays keeps the time of day in the zone of t, even across a change of the clocks.
func AddDays(t time.Time, days int) time.Time {
	return reached(onTheWall(t).AddDate(0, 0, days), t.Location())
}
