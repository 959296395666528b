package fork

import (
	"fmt"
	"regexp"
	"strings"

	"omacrew/agents/bots"
)

var numbering = regexp.MustCompile(` \(\d{1,3}\)$`)

// titleOf numbers the courses of a Thread, so that they can be told apart in a list. One that begins with other words is
// named after those.
func (s *Service) titleOf(request Request, at place, past past) (string, error) {
	stem := numbering.ReplaceAllString(at.thread.Title, "")
	words := strings.TrimSpace(request.Text)
	if request.Kind == Edit && past.method == Afresh && words != "" {
		stem = bots.TitleOf(words)
	}
	threads, err := s.config.Store.Threads(at.bot.ID)
	taken := map[string]bool{}
	for _, thread := range threads {
		taken[thread.Title] = true
	}
	title := stem
	for number := 2; taken[title]; number++ {
		title = fmt.Sprintf("%s (%d)", stem, number)
	}
	return title, err
}
