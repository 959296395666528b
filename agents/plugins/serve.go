package plugins

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"omacrew/agents/launch"
	"omacrew/agents/mcpfit"
	"omacrew/agents/plugins/accounts"
	"omacrew/computer/mcpconn"
	"omacrew/store"
)

const (
	restTool  = "get_plugin_rest"
	skillTool = "read_skill"
	// resourceTool and requestTool end the names of the tools that we add to a server and to a REST service. The person
	// chooses them by these names.
	resourceTool = "read_resource"
	requestTool  = "request"
	// maxToolName leaves room for “mcp__plugins__” within the 64 characters that model providers take.
	maxToolName = 50
)

// menu is the tools of one session.
type menu struct {
	server *mcp.Server
	// schemas are by the names that the tools have here. The SDK is not shown them, as it panics at one it dislikes.
	schemas map[string]json.RawMessage
}

func (k *kit) Serve(ctx context.Context, user launch.KitUser, conn io.ReadWriteCloser) error {
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { conn.Close() })()
	m := menu{
		schemas: map[string]json.RawMessage{restTool: mcpfit.RestSchema},
		server:  mcp.NewServer(&mcp.Implementation{Name: "plugins", Version: k.service.config.Version}, nil),
	}
	m.server.AddReceivingMiddleware(m.withSchemas)
	if len(k.skills.Skills) > 0 {
		const schema = `{"type":"object","properties":{"name":{"type":"string"},
"file":{"type":"string","description":"A path within the Skill."}},"required":["name"]}`
		m.addReader(skillTool, "Read one of the Skills that the person has installed, or one of its other files.",
			schema, k.readSkill)
	}
	k.addInstructionsTool(m)
	for _, tool := range k.restTools {
		schema, _ := json.Marshal(tool.InputSchema) // it is our own
		m.add(*tool.Tool, schema, k.guard(tool.Key, requestTool, k.request(tool)))
	}
	for _, o := range k.offers {
		relay := &relay{
			service: k.service,
			from:    o.from,
			bot:     k.bot,
			folder:  user.Folder,
			lock:    make(chan struct{}, 1),
		}
		defer relay.close()
		k.addOffer(m, o, relay)
	}
	defer mcpfit.Install(m.server, restTool, user.Fitting)()
	return m.server.Run(ctx, mcpconn.Transport(conn))
}

// guard makes a call only while the Bot has that tool.
func (k *kit) guard(key, tool string, call mcp.ToolHandler) mcp.ToolHandler {
	return func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		if err := k.stillHas(func(choice store.PluginChoice) bool { return choice.HasTool(key, tool) }); err != nil {
			return inWords("", err), nil
		}
		return call(ctx, request)
	}
}

func (k *kit) addOffer(m menu, o offer, through *relay) {
	prefix := o.prefix()
	for _, tool := range o.tools {
		var annotations *mcp.ToolAnnotations
		_ = json.Unmarshal(tool.Annotations, &annotations) // most have none
		description := strings.TrimSpace(o.from.description + " " + cmp.Or(tool.Description, tool.Name))
		shown := mcp.Tool{Name: prefix + tool.Name, Description: description, Annotations: annotations}
		m.add(shown, tool.schema.JSON, k.guard(o.from.ID, tool.Name, through.tool(tool)))
	}
	if o.resources {
		reader := mcp.Tool{
			Name:        prefix + resourceTool,
			Description: "Read a resource of " + o.from.Name + " by its URI. Without one, list them.",
			Annotations: &mcp.ToolAnnotations{
				ReadOnlyHint: true, DestructiveHint: new(false), OpenWorldHint: new(true),
			},
		}
		schema := json.RawMessage(`{"type":"object","properties":{"uri":{"type":"string"}}}`)
		m.add(reader, schema, k.guard(o.from.ID, resourceTool, through.resource))
	}
}

// addReader adds a tool that reads only what Omacrew holds. The system prompt names it, so no search may hide it.
func (m menu) addReader(name, description, schema string, call mcp.ToolHandler) {
	tool := mcp.Tool{Name: name, Description: description, Annotations: mcpfit.ReadOnly(), Meta: mcpfit.AlwaysLoaded()}
	m.add(tool, json.RawMessage(schema), call)
}

// notInNames has the hyphen too, which some Agents replace and others keep.
var notInNames = regexp.MustCompile(`\W+`)

func slug(name string) string {
	return cmp.Or(strings.Trim(notInNames.ReplaceAllString(strings.ToLower(name), "_"), "_"), "server")
}

// add shortens a name that is too long or taken, in a way that is the same at every start.
func (m menu) add(tool mcp.Tool, schema json.RawMessage, call mcp.ToolHandler) {
	plain := notInNames.ReplaceAllString(tool.Name, "_")
	name := plain
	for attempt := 0; len(name) > maxToolName || m.schemas[name] != nil; attempt++ {
		sum := sha256.Sum256(fmt.Appendf(nil, "%s %d", tool.Name, attempt))
		name = fmt.Sprintf("%.*s_%x", maxToolName-7, plain, sum[:3])
	}
	m.schemas[name] = schema
	tool.Name, tool.InputSchema = name, json.RawMessage(`{"type":"object"}`)
	m.server.AddTool(&tool, call)
}

func (m menu) withSchemas(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, request)
		if list, ok := result.(*mcp.ListToolsResult); ok && list != nil {
			for i, tool := range list.Tools {
				whole := *tool
				whole.InputSchema, list.Tools[i] = m.schemas[tool.Name], &whole
			}
		}
		return result, err
	}
}

// request calls the tool of a REST service, which masks its own token.
func (k *kit) request(tool accounts.Tool) mcp.ToolHandler {
	return func(ctx context.Context, call *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		result, err := tool.Call(ctx, call)
		if err != nil {
			return nil, err
		}
		return k.service.forModel(k.bot, result, func(text string) string { return text }), nil
	}
}

func (k *kit) readSkill(_ context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	var wanted struct{ Name, File string }
	err := json.Unmarshal(request.Params.Arguments, &wanted)
	var text string
	if err == nil {
		text, err = k.skillText(wanted.Name, wanted.File)
	}
	return inWords(text, err), nil
}

func inWords(text string, err error) *mcp.CallToolResult {
	if err != nil {
		text = err.Error()
	}
	return &mcp.CallToolResult{IsError: err != nil, Content: []mcp.Content{&mcp.TextContent{Text: text}}}
}
