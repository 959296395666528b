package slack

import (
	"cmp"
	"regexp"
	"strings"
)

// joiner is invisible, and keeps Slack from reading a meaning into what it stands between.
const joiner = "\u2060"

var (
	escaper   = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "```", "`"+joiner+"`"+joiner+"`"+joiner)
	unescaper = strings.NewReplacer("&amp;", "&", "&lt;", "<", "&gt;", ">")
	broadcast = regexp.MustCompile(`(?i)@(channel|here|everyone|group)`)
	// markup is an escape, or a mention or a link with its optional label.
	markup = regexp.MustCompile(`&(?:amp|lt|gt);|<([^<>|]+)(?:\|([^<>]*))?>`)
)

// escape leaves no angle bracket, which every mention needs unless Slack is asked to link names, and no code fence.
// The words that address everyone are broken up as well.
func escape(text string) string {
	return broadcast.ReplaceAllString(escaper.Replace(text), "@"+joiner+"$1")
}

// decode turns Slack's text into what its writer saw, without the mention of self that it begins with.
func decode(text, self string, name func(user string) string) string {
	text = strings.TrimSpace(text)
	if rest, ok := strings.CutPrefix(text, "<@"+self+">"); ok {
		text = cmp.Or(strings.TrimLeft(rest, ":, \u00a0\n"), text)
	}
	return markup.ReplaceAllStringFunc(text, func(found string) string {
		parts := markup.FindStringSubmatch(found)
		target, label := unescaper.Replace(parts[1]), unescaper.Replace(parts[2])
		switch {
		case target == "":
			return unescaper.Replace(found)
		case target[0] == '@':
			return "@" + cmp.Or(name(target[1:]), label, target[1:])
		case target[0] == '#':
			return "#" + cmp.Or(label, target[1:])
		case target[0] == '!':
			return cmp.Or(label, "@"+target[1:])
		case label == "":
			return target
		case target == label || target == "mailto:"+label || target == "tel:"+label || target == "http://"+label: // Slack made the link
			return label
		}
		return label + " (" + target + ")"
	})
}
