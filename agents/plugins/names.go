package plugins

import (
	"slices"
	"strings"

	"omacrew/resources/i18n"
	"omacrew/store"
)

// The words that stand for a whole choice. An Offering with such a name is typed with its kind.
const (
	allWord  = "all"
	noneWord = "none"
)

// Parse reads the names that the person has typed, in any case and spacing: “all”, “none”, or those of Offerings and
// NAME/TOOL. Nil means all, and no names none.
func (all Offerings) Parse(typed []string) (store.PluginChoice, error) {
	if typed == nil {
		return nil, nil
	}
	typed = slices.DeleteFunc(slices.Clone(typed), func(name string) bool { return fold(name) == "" })
	if len(typed) == 1 && fold(typed[0]) == allWord {
		return nil, nil
	}
	choice := store.PluginChoice{}
	if len(typed) == 1 && fold(typed[0]) == noneWord {
		return choice, nil
	}
	names := newDirectory(all)
	for _, name := range typed {
		found, err := names.one(tidyName(name))
		switch {
		case err != nil:
			return store.PluginChoice{}, err
		case found.tool == "":
			choice = choice.With(found.of.Key)
		default:
			choice = choice.WithTool(found.of.Key, found.tool)
		}
	}
	return choice, nil
}

// Names is the reverse of [Offerings.Parse], and is never nil. It leaves out what has been removed.
func (all Offerings) Names(choice store.PluginChoice) []string {
	if choice == nil {
		return []string{allWord}
	}
	names := newDirectory(all)
	chosen := []string{}
	for i, offering := range all {
		if choice.Has(offering.Key) {
			chosen = append(chosen, names.spell(pick{of: &all[i]}))
		}
		for _, tool := range choice.Tools(offering.Key) {
			chosen = append(chosen, names.spell(pick{&all[i], tool}))
		}
	}
	return chosen
}

// pick is an Offering, or one of its tools.
type pick struct {
	of   *Offering
	tool string
}

// directory finds Offerings by all that they can be called.
type directory struct {
	all    Offerings
	byName map[string][]*Offering
}

func newDirectory(all Offerings) directory {
	d := directory{all: all, byName: map[string][]*Offering{}}
	for i := range all {
		offering := &all[i]
		d.file(offering.Key, offering)
		for _, name := range append([]string{offering.Name}, offering.aliases...) {
			d.file(name, offering)
			d.file(string(offering.Kind)+":"+name, offering)
		}
	}
	return d
}

func (d directory) file(name string, offering *Offering) {
	folded := fold(name)
	if !slices.Contains(d.byName[folded], offering) {
		d.byName[folded] = append(d.byName[folded], offering)
	}
}

var (
	spaceBeforeMark = strings.NewReplacer(" /", "/", " :", ":")
	spaceAfterMark  = strings.NewReplacer("/ ", "/", ": ", ":")
)

// fold is what names are compared by.
func fold(name string) string {
	return spaceAfterMark.Replace(spaceBeforeMark.Replace(strings.ToLower(tidyName(name))))
}

// readings lists each way to take a name, whether or not there is such a tool. The names of servers and of tools may
// hold slashes themselves.
func (d directory) readings(typed string) (readings []pick) {
	for _, offering := range d.byName[fold(typed)] {
		readings = append(readings, pick{of: offering})
	}
	for at, character := range typed {
		if character != '/' || at == len(typed)-1 {
			continue
		}
		for _, offering := range d.byName[fold(typed[:at])] {
			readings = append(readings, pick{offering, strings.TrimSpace(typed[at+1:])})
		}
	}
	return readings
}

// matches lists what there is by that name.
func (d directory) matches(typed string) (matches []pick) {
	for _, reading := range d.readings(typed) {
		if reading.tool == "" {
			matches = append(matches, reading)
			continue
		}
		for _, tool := range reading.of.toolsCalled(reading.tool) {
			matches = append(matches, pick{reading.of, tool})
		}
	}
	return matches
}

// toolsCalled prefers an exact match, since a server may have tools that differ only in case.
func (o *Offering) toolsCalled(typed string) (names []string) {
	for _, tool := range o.Tools {
		if tool.Name == typed {
			return []string{typed}
		}
		if fold(tool.Name) == fold(typed) {
			names = append(names, tool.Name)
		}
	}
	return names
}

// one returns the only match, or an error that lists the choices.
func (d directory) one(typed string) (pick, error) {
	matches := d.matches(typed)
	switch {
	case isWord(typed):
		return pick{}, i18n.Errorf("“%s” cannot be in a list with other names.", typed)
	case len(matches) == 0:
		return pick{}, d.unknown(typed)
	case len(matches) > 1:
		return pick{}, i18n.Errorf("“%s” could mean several. Give one of: %s", typed, d.spellAll(matches))
	}
	return matches[0], nil
}

func isWord(name string) bool { return fold(name) == allWord || fold(name) == noneWord }

func (d directory) unknown(typed string) error {
	readings := d.readings(typed)
	var choices []pick
	for _, reading := range readings {
		for _, tool := range reading.of.Tools {
			choices = append(choices, pick{reading.of, tool.Name})
		}
	}
	switch {
	case len(choices) > 0:
		return i18n.Errorf("There is no tool “%s”. The choices are: %s", typed, d.spellAll(choices))
	case len(readings) > 0:
		return i18n.Errorf("No tools of “%s” are known, so it can only be chosen whole.", readings[0].of.Name)
	}
	names := []string{allWord, noneWord}
	for i := range d.all {
		names = append(names, d.spell(pick{of: &d.all[i]}))
	}
	return i18n.Errorf(
		"There is no Plugin, Service or Skill “%s”. The choices are: %s", typed, strings.Join(names, ", "))
}

// spell returns the plainest name that means nothing else.
func (d directory) spell(wanted pick) string {
	tail := ""
	if wanted.tool != "" {
		tail = "/" + wanted.tool
	}
	isOther := func(match pick) bool { return match != wanted }
	for _, name := range []string{wanted.of.Name + tail, string(wanted.of.Kind) + ":" + wanted.of.Name + tail} {
		if !isWord(name) && !slices.ContainsFunc(d.matches(name), isOther) {
			return name
		}
	}
	return wanted.of.Key + tail
}

func (d directory) spellAll(picks []pick) string {
	names := make([]string, len(picks))
	for i, one := range picks {
		names[i] = d.spell(one)
	}
	return strings.Join(names, ", ")
}
