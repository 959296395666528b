package client

// The verbs for MCP servers. One is named by its name or its id.
const (
	ListPlugins Verb[None, []Plugin] = "plugin.list"
	// ImportPlugins and the verbs that return a Plugin wait a few seconds for the servers to be checked.
	ImportPlugins Verb[PluginJSON, []ImportedPlugin] = "plugin.import"
	AddPlugin     Verb[PluginEdit, Plugin]           = "plugin.add"
	EditPlugin    Verb[PluginEdit, Plugin]           = "plugin.edit"
	ShowPlugin    Verb[PluginRef, Plugin]            = "plugin.show"
	CheckPlugin   Verb[PluginRef, Plugin]            = "plugin.check"
	EnablePlugin  Verb[PluginRef, Plugin]            = "plugin.enable"
	DisablePlugin Verb[PluginRef, Plugin]            = "plugin.disable"
	RemovePlugin  Verb[PluginRef, Revocation]        = "plugin.remove"
)

// PluginRef names an MCP server.
type PluginRef struct {
	Plugin string `json:"plugin"`
}

// PluginJSON is text that describes MCP servers.
type PluginJSON struct {
	Text string `json:"text"`
}

// PluginEdit changes what is not empty.
type PluginEdit struct {
	PluginRef
	Name      string            `json:"name,omitempty"`
	Transport string            `json:"transport,omitempty"`
	Command   []string          `json:"command,omitempty"`
	Folder    string            `json:"folder,omitempty"`
	URL       string            `json:"url,omitempty"`
	Env       map[string]string `json:"env,omitempty"`
	Headers   map[string]string `json:"headers,omitempty"`
	// Unset has names of variables or headers.
	Unset []string `json:"unset,omitempty"`
	// IncludeTools and ExcludeTools replace those of a [Plugin]. An empty list clears one.
	IncludeTools []string `json:"include_tools,omitzero"`
	ExcludeTools []string `json:"exclude_tools,omitzero"`
}

// Plugin is an MCP server. Of its variables and headers it has only the names.
type Plugin struct {
	ID   string `json:"id"`
	Name string `json:"name"`
	// Transport is stdio, http, sse, or remote for either of those two.
	Transport string   `json:"transport"`
	Command   []string `json:"command,omitempty"`
	Folder    string   `json:"folder,omitempty"`
	URL       string   `json:"url,omitempty"`
	Env       []string `json:"env"`
	Headers   []string `json:"headers"`
	Enabled   bool     `json:"enabled"`
	// Service means that it comes with a connected account.
	Service bool `json:"service"`
	// State is off, checking, ready, signed_out or broken, and Error the last one.
	State string `json:"state"`
	Error string `json:"error,omitempty"`
	// Warning is what is amiss although it works.
	Warning string `json:"warning,omitempty"`
	// IncludeTools, unless it is empty, names the only tools to offer, and ExcludeTools those to withhold.
	IncludeTools []string `json:"include_tools,omitempty"`
	ExcludeTools []string `json:"exclude_tools,omitempty"`
	// Tools are those that Bots get, and Withheld the server's others.
	Tools    []PluginTool   `json:"tools"`
	Withheld []WithheldTool `json:"withheld"`
}

// WithheldTool is a tool of an MCP server that Bots do not get.
type WithheldTool struct {
	Name   string `json:"name"`
	Reason string `json:"reason"`
}

// PluginTool is a tool of an MCP server.
type PluginTool struct {
	Name        string `json:"name"`
	Description string `json:"description"`
}

// ImportedPlugin is what became of one entry: added, replaced or refused.
type ImportedPlugin struct {
	Name    string `json:"name"`
	Outcome string `json:"outcome"`
	// State is that of a [Plugin]. Error says why it was refused, or is its last.
	State string `json:"state,omitempty"`
	Error string `json:"error,omitempty"`
	// Notes tell what the entry says that has no effect here, or another one.
	Notes []string `json:"notes,omitempty"`
}
