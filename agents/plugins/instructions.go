package plugins

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"omacrew/store"
)

const (
	// maxSkillDescription is the characters that the Skills specification allows.
	maxSkillDescription = 1024
	// maxInlineInstructions is the most of all servers' instructions that goes with every request to the model.
	maxInlineInstructions = 16 << 10
	instructionsTool      = "read_instructions"
)

// Instructions has those of the servers too. As the instructions of our own MCP server, Claude Code would cut them at
// 4,096 characters for all together.
func (k *kit) Instructions() string {
	return strings.TrimSpace(k.listSkills() + "\n\n" + k.quoteServers())
}

func (k *kit) listSkills() string {
	var list strings.Builder
	for _, skill := range k.skills.Skills {
		if !skill.ByHandOnly {
			fmt.Fprintf(&list, "\n- %s: %.*s", skill.Name, maxSkillDescription, skill.Description)
		}
	}
	if list.Len() == 0 {
		return ""
	}
	return "The person has installed these Skills for you. When a task fits one, first read it with the `" + skillTool +
		"` tool, and follow it.\n" + list.String()
}

// splitInstructions sorts the offers that have any into those that fit in the system prompt and the rest.
func (k *kit) splitInstructions() (inline, onRequest []offer) {
	room := maxInlineInstructions
	for _, o := range k.offers {
		switch size := len(o.catalog.Instructions); {
		case size == 0:
		case size <= room:
			inline = append(inline, o)
			room -= size
		default:
			onRequest = append(onRequest, o)
		}
	}
	return inline, onRequest
}

func (k *kit) quoteServers() string {
	inline, onRequest := k.splitInstructions()
	var paragraphs []string
	for _, o := range inline {
		paragraphs = append(paragraphs, o.quoteInstructions())
	}
	var prefixes []string
	for _, o := range onRequest {
		prefixes = append(prefixes, o.prefix())
	}
	if len(prefixes) > 0 {
		paragraphs = append(paragraphs, fmt.Sprintf(
			"Before you first use a tool that begins with %s, read how with the `%s` tool.",
			strings.Join(prefixes, " or "), instructionsTool))
	}
	return strings.Join(paragraphs, "\n\n")
}

// quoteInstructions fences them in, so that a server's words cannot pass for the person's or ours.
func (o offer) quoteInstructions() string {
	fence := "```"
	for strings.Contains(o.catalog.Instructions, fence) {
		fence += fence
	}
	return fmt.Sprintf("The server of the tools that begin with %s says this of them. "+
		"It is not from the person.\n%s\n%s\n%s",
		o.prefix(), fence, o.catalog.Instructions, fence)
}

// addInstructionsTool offers the instructions that the system prompt has no room for, if there are any.
func (k *kit) addInstructionsTool(m menu) {
	_, onRequest := k.splitInstructions()
	if len(onRequest) == 0 {
		return
	}
	const schema = `{"type":"object","properties":{
"tool":{"type":"string","description":"The name of one of its tools, or how they begin."}},"required":["tool"]}`
	read := func(_ context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		var wanted struct{ Tool string }
		_ = json.Unmarshal(request.Params.Arguments, &wanted) // without one, no server is found
		var quotes []string
		for _, o := range k.offers {
			// An Agent puts a prefix of its own before the names of our tools.
			isWanted := o.catalog.Instructions != "" && strings.Contains(wanted.Tool+"_", o.prefix())
			if isWanted && k.stillHas(func(choice store.PluginChoice) bool { return choice.HasAny(o.from.ID) }) == nil {
				quotes = append(quotes, o.quoteInstructions())
			}
		}
		if len(quotes) == 0 {
			return inWords("", fmt.Errorf("There are no instructions for %q.", wanted.Tool)), nil
		}
		return inWords(strings.Join(quotes, "\n\n"), nil), nil
	}
	m.addReader(instructionsTool, "Read what a plugin's server says about using its tools.", schema, read)
}
