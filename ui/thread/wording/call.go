// Package wording puts what Agents and Omacrew have recorded into the words that the transcript shows. It has no
// widgets, so any goroutine may use it.
package wording

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"strings"
	"unicode"

	"omacrew/resources/i18n"
	"omacrew/resources/plain"
	"omacrew/store"
)

// Line is the head of a tool call's card. Either part may be empty.
type Line struct {
	Title, Detail string
	// IsCode means that the Detail is a command or a pattern.
	IsCode bool
}

func (l Line) String() string { return strings.TrimSpace(l.Title + " " + l.Detail) }

// job is what a tool does, whatever an Agent calls it.
type job int

const (
	unknown job = iota
	running
	reading
	writing
	editing
	deleting
	moving
	searching
	listing
	fetching
	searchingWeb
	planning
	delegating
	usingSkill
	asking
	findingTools
	picturing
	thinking
)

// jobs has the tools of the Agents that we know, and ACP's kinds of tool, by their names in lower case without signs.
var jobs = byName(map[job]string{
	running:      "bash shell execute runshellcommand shellcommand execcommand powershell terminal",
	reading:      "read readfile readmanyfiles view viewimage notebookread",
	writing:      "write writefile create createfile",
	editing:      "edit editfile multiedit replace applypatch patch notebookedit strreplaceeditor",
	deleting:     "delete deletefile",
	moving:       "move movefile",
	searching:    "grep grepsearch search searchfilecontent glob find rg codesearch",
	listing:      "ls list listdirectory directorytree",
	fetching:     "fetch webfetch",
	searchingWeb: "websearch googlewebsearch",
	planning:     "plan todo todowrite todoread writetodos updateplan updatetodo taskcreate taskupdate tasklist",
	delegating:   "task agent subagent spawnagent",
	usingSkill:   "skill activateskill",
	asking:       "question askuser askuserquestion requestuserinput exitplanmode switchmode",
	findingTools: "toolsearch",
	picturing:    "image",
	thinking:     "think",
})

func byName(names map[job]string) map[string]job {
	found := map[string]job{}
	for j, list := range names {
		for name := range strings.FieldsSeq(list) {
			found[name] = j
		}
	}
	return found
}

var signs = strings.NewReplacer("_", "", "-", "")

func jobOf(entry store.Entry) job {
	if entry.Server != "" { // a Plugin's "search" may search anything
		return unknown
	}
	return jobs[signs.Replace(strings.ToLower(entry.Text))]
}

// call is a tool Entry that is being put into words.
type call struct{ store.Entry }

// say chooses the tense. Only a call that has succeeded has done what it says.
func (c call) say(doing, done string) string {
	if c.State == store.EntryDone {
		return done
	}
	return doing
}

// about is a Line whose title has a place for what the call is about. Without that, it names the tool.
func (c call) about(what, doing, done string) Line {
	if what == "" {
		return Line{Title: spoken(c.Text)}
	}
	return Line{Title: fmt.Sprintf(c.say(doing, done), what)}
}

// ownVerb matches the start of an Agent's own line on a call, which a title would repeat.
var ownVerb = regexp.MustCompile(
	`^(?:Read|Edit|Writ|Delet|List|Search|Fetch|View)(?:e|ing)?(?: (?:files?|to|for|in))?(?: |$)`,
)

func (c call) aboutFile(doing, done string) Line {
	name := cmp.Or(strings.Trim(ownVerb.ReplaceAllString(c.Subject, ""), "'`"), c.File)
	if strings.HasSuffix(name, "…") || name == "" {
		name = cmp.Or(c.File, name)
	}
	folder, base := path.Split(strings.TrimSuffix(name, "/"))
	line := c.about(cmp.Or(base, name), doing, done)
	line.Detail = strings.TrimSuffix(folder, "/")
	return line
}

// Call says what a tool call does, or has done.
func Call(entry store.Entry) Line {
	c := call{entry}
	c.Subject = plain.Label(c.Subject)
	if entry.Server == ownServer {
		return c.ours()
	}
	line := Line{Detail: ownVerb.ReplaceAllString(c.Subject, "")}
	switch jobOf(entry) {
	case running:
		return c.command()
	case reading:
		return c.aboutFile(i18n.T("Reading %s"), i18n.T("Read %s"))
	case writing:
		return c.aboutFile(i18n.T("Writing %s"), i18n.T("Wrote %s"))
	case editing:
		return c.aboutFile(i18n.T("Editing %s"), i18n.T("Edited %s"))
	case deleting:
		return c.aboutFile(i18n.T("Deleting %s"), i18n.T("Deleted %s"))
	case fetching:
		return c.page(c.Subject, i18n.T("Reading %s"), i18n.T("Read %s"))
	case usingSkill:
		line.Title = c.say(i18n.T("Reading a Skill"), i18n.T("Read a Skill"))
	case moving:
		line.Title = c.say(i18n.T("Moving a file"), i18n.T("Moved a file"))
	case searching:
		line.Title, line.IsCode = c.say(i18n.T("Searching the files"), i18n.T("Searched the files")), true
	case listing:
		line.Title = c.say(i18n.T("Listing a folder"), i18n.T("Listed a folder"))
	case searchingWeb:
		line.Title = c.say(i18n.T("Searching the web"), i18n.T("Searched the web"))
	case planning:
		return Line{Title: c.say(i18n.T("Updating the plan"), i18n.T("Updated the plan"))}
	case delegating:
		line.Title = c.say(i18n.T("Handing over a task"), i18n.T("Handed over a task"))
	case asking:
		line.Title = i18n.T("Asked you")
	case findingTools:
		return Line{Title: c.say(i18n.T("Looking up its tools"), i18n.T("Looked up its tools"))}
	case picturing:
		line.Title = i18n.T("Showed a picture")
	case thinking:
		line.Title = c.say(i18n.T("Thinking…"), i18n.T("Thought it over"))
	case unknown:
		line.Title, line.Detail = spoken(c.Text), strings.Trim(plain.Label(c.Server)+" · "+c.Subject, " ·")
	}
	return line
}

// word is one that means nothing to a shell beyond itself.
const word = "[^\\s;&|`$<>()" + plain.LineEnd + "]+"

// testRun matches a command that runs tests and does nothing else, but for choosing a folder and trimming the output. A build
// tool may only have options, since a further word would be a further target.
var testRun = regexp.MustCompile(
	`^(?:cd ` + word + ` && )?(?:\w+=` + word + ` )*(?:(?:uv|poetry) run |npx |bundle exec |python3? -m )?` +
		`(?:(?:(?:go|cargo|dotnet|mix|swift|deno|bun|meson|(?:bin/)?rails) test|(?:npm|pnpm|yarn)(?: run)? test|` +
		`pytest|unittest|jest|vitest|rspec|phpunit|ctest|tox)(?: ` + word + `)*|` +
		`(?:make|just|mvn|gradle|\./gradlew|zig build) test(?: -` + word + `)*)` +
		`(?: 2>&1)?(?: ?\| ?(?:tail|head|grep)(?: ` + word + `)*)?$`,
)

func (c call) command() Line {
	line := Line{Detail: c.Subject, IsCode: true}
	switch {
	case c.Subject == "":
		line.Title = c.say(i18n.T("Running a command"), i18n.T("Ran a command"))
	case testRun.MatchString(c.Subject) && !strings.HasSuffix(c.Subject, "…"):
		line.Title = i18n.T("Ran the tests") // which holds when they fail, too
		if c.State == store.EntryOpen || c.State == store.EntryCutOff {
			line.Title = i18n.T("Running the tests")
		}
	}
	return line
}

// page names a web page by its site, with the rest of its address as the detail.
func (c call) page(address, doing, done string) Line {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" {
		return c.about(address, doing, done)
	}
	line := c.about(strings.TrimPrefix(parsed.Host, "www."), doing, done)
	line.Detail = strings.TrimSuffix(plain.Label(parsed.Path), "/")
	return line
}

var wordStart = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)

// spoken turns a name such as create_issue or createIssue into "Create issue".
func spoken(name string) string {
	name = plain.Label(name)
	if !strings.Contains(name, " ") {
		words := strings.FieldsFunc(wordStart.ReplaceAllString(name, "${1}_$2"), func(r rune) bool {
			return r == '_' || r == '-'
		})
		name = strings.ToLower(strings.Join(words, " "))
	}
	letters := []rune(name)
	if len(letters) > 0 {
		letters[0] = unicode.ToUpper(letters[0])
	}
	return string(letters)
}
