package mcpconfig

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"omacrew/resources/i18n"
)

// entriesOfCommands reads the commands that add a server to a client, and passes over any others.
func entriesOfCommands(script string) (entries []Entry, _ error) {
	commands, err := shellCommands(script)
	for _, command := range commands {
		if entry, ok := entryOfCommand(command.words); ok {
			entry.Err = cmp.Or(command.err, entry.Err)
			entries = append(entries, entry)
		}
	}
	return entries, err
}

func entryOfCommand(words []string) (_ Entry, ok bool) {
	for i := 1; i+1 < len(words); i++ {
		switch {
		case words[i] == "--add-mcp": // VS Code's
			return entryOfJSON("", words[i+1]), true
		case words[i] == "mcp" && (words[i+1] == "add" || words[i+1] == "add-json"):
			line := &commandLine{rest: words[i+2:], client: path.Base(words[i-1])}
			return line.read(words[i+1] == "add-json"), true
		}
	}
	return Entry{}, false
}

func entryOfJSON(name, text string) Entry {
	value, err := parseJSON(text)
	if err != nil {
		return Entry{Server: Server{Name: cmp.Or(name, nameFor(Server{}))}, Err: err}
	}
	return entryOf(name, value)
}

// commandLine reads what follows "mcp add", with the options of Claude Code, Codex and Gemini.
type commandLine struct {
	reading
	// rest has the words that are still to be read.
	rest []string
	// operands are the name, and then the command or the address.
	operands []string
	// client is the program that the line calls.
	client string
}

// unusedOptions are those of each client that have no effect here.
var unusedOptions = map[string]struct {
	client   string
	hasValue bool
}{
	"--client-id": {"claude", true}, "--client-secret": {"claude", false}, "--callback-port": {"claude", true},

	"--oauth-client-id": {"codex", true}, "--oauth-client-secret": {"codex", true},
	"--oauth-client-registration": {"codex", true}, "--oauth-resource": {"codex", true}, "--config": {"codex", true},

	"--timeout": {"gemini", true}, "--description": {"gemini", true}, "--trust": {"gemini", false},
	"--debug": {"gemini", false},
}

var (
	variablePair = regexp.MustCompile(`(?s)^([A-Za-z_][\w.-]*)=(.*)$`)
	headerPair   = regexp.MustCompile(`(?s)^([\w-]+)\s*:\s*([^/].*)?$`)
	webAddress   = regexp.MustCompile(`^https?://`)
)

func (c *commandLine) read(isJSON bool) Entry {
	var err error
	for len(c.rest) > 0 {
		word := c.next()
		switch {
		case word == "--":
			c.operands, c.rest = append(c.operands, c.rest...), nil
		case !strings.HasPrefix(word, "-"):
			c.operands = append(c.operands, word)
		case c.isFor("codex") && c.hasCommand(): // the other clients take their own options anywhere
			c.operands = append(c.operands, word)
		default:
			err = cmp.Or(err, c.readOption(word))
		}
	}
	if len(c.operands) == 0 {
		return c.entry(cmp.Or(err, i18n.Errorf("An MCP server needs a name.")))
	}
	c.Name = c.operands[0]
	target := c.operands[1:]
	isRemote := c.Transport != "" && c.Transport != Stdio
	switch {
	case isJSON && len(target) == 1:
		return entryOfJSON(c.Name, target[0])
	case len(target) == 0 && c.URL == "":
		err = cmp.Or(err, i18n.Errorf("It needs a name, and then a command or an address."))
	case len(target) == 1 && (isRemote || webAddress.MatchString(target[0])):
		c.URL = target[0]
	default:
		c.Command, c.oneLine = target, len(target) == 1
	}
	return c.entry(err)
}

func (c *commandLine) isFor(client string) bool { return strings.Contains(c.client, client) }

func (c *commandLine) hasCommand() bool { return len(c.operands) > 1 }

// next returns "" at the end.
func (c *commandLine) next() (word string) {
	if len(c.rest) > 0 {
		word, c.rest = c.rest[0], c.rest[1:]
	}
	return word
}

func (c *commandLine) readOption(word string) error {
	before := c.rest
	option, attached, hasAttached := strings.Cut(word, "=")
	if hasAttached {
		c.rest = append([]string{attached}, c.rest...)
	}
	if c.applyOption(option) {
		return nil
	}
	c.rest = before
	if !c.hasCommand() {
		return i18n.Errorf("Its option “%.40s” is unknown, or has a wrong value.", option)
	}
	c.operands = append(c.operands, word) // it is the server's own, as in npx -y
	return nil
}

// applyOption takes the option's values from the rest, and reports whether it is a client's option with a fit value.
func (c *commandLine) applyOption(option string) bool {
	switch option {
	case "-s", "--scope": // a server here is not tied to a project
		return slices.Contains([]string{"local", "user", "project"}, c.next())
	case "-t", "--transport", "--type":
		return c.takeTransport()
	case "-e", "--env":
		return c.takePairs(variablePair, &c.Env)
	case "-H", "--header":
		return c.takePairs(headerPair, &c.Headers)
	case "--include-tools":
		c.IncludeTools = append(c.IncludeTools, c.takeNames()...)
		return true
	case "--exclude-tools":
		c.ExcludeTools = append(c.ExcludeTools, c.takeNames()...)
		return true
	}
	// Servers have options of the following names too.
	unused, isUnused := unusedOptions[option]
	switch {
	case isUnused && (c.isFor(unused.client) || !c.hasCommand()):
		c.unused = append(c.unused, option)
		if unused.hasValue {
			c.next()
		}
	case option == "--url" && !c.hasCommand():
		c.URL = c.next()
	case option == "--bearer-token-env-var" && !c.hasCommand():
		c.setHeader("Authorization", "Bearer ${"+c.next()+"}")
	default:
		return false
	}
	return true
}

func (c *commandLine) takeTransport() bool {
	transport, known := transports[keyOf(c.next())]
	if known {
		c.Transport = transport
	}
	return known
}

// takeNames takes one word, and after the server's command all up to the next option.
func (c *commandLine) takeNames() []string {
	names := []string{c.next()}
	for c.hasCommand() && len(c.rest) > 0 && !strings.HasPrefix(c.rest[0], "-") {
		names = append(names, c.next())
	}
	return names
}

// takePairs takes all the words in a row that have the form, since one -e or -H may bring several.
func (c *commandLine) takePairs(form *regexp.Regexp, pairs *map[string]string) (found bool) {
	for len(c.rest) > 0 && form.MatchString(c.rest[0]) {
		pair := form.FindStringSubmatch(c.next())
		if *pairs == nil {
			*pairs = map[string]string{}
		}
		(*pairs)[pair[1]] = pair[2]
		found = true
	}
	return found
}
