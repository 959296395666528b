package workspace

import (
	"os"
	"path/filepath"

	"omacrew/resources/i18n"
	"omacrew/store"
)

// UnknownMention returns the first word behind an @ that is neither a member of a Group nor a file of a folder, or "".
func (s *Service) UnknownMention(group store.Bot, folder, text string) string {
	_, unknown := group.Mentioned(text)
	for _, name := range unknown {
		if _, err := os.Lstat(filepath.Join(folder, name)); err != nil {
			return name
		}
	}
	return ""
}

// CheckMentions says why a Group that works in a folder cannot take a text. It is nil for a Bot.
func (s *Service) CheckMentions(group store.Bot, folder, text string) error {
	if !group.IsGroup() {
		return nil
	}
	if len(group.Members) == 0 {
		return i18n.Errorf("%s has no Bots left. Add some to it first.", group.Name)
	}
	name := s.UnknownMention(group, folder, text)
	if name != "" {
		return i18n.Errorf("Nobody in %[1]s is called “%.80[2]s”. It has %[3]s. "+
			"If that is no mention, put it in backticks.", group.Name, name, store.Names(group.Members))
	}
	return nil
}
