package eca

import "encoding/json"

type initializeParams struct {
	Client struct {
		Name    string `json:"name"`
		Version string `json:"version"`
	} `json:"clientInfo"`
	Capabilities struct {
		Assistant struct {
			Chat bool `json:"chat"`
			Can  struct {
				AskQuestion bool `json:"askQuestion"`
			} `json:"chatCapabilities"`
		} `json:"codeAssistant"`
	} `json:"capabilities"`
	Folders []workspaceFolder `json:"workspaceFolders"`
}

type workspaceFolder struct {
	URI  string `json:"uri"`
	Name string `json:"name"`
}

type foldersChanged struct {
	Event struct {
		Added   []workspaceFolder `json:"added"`
		Removed []workspaceFolder `json:"removed"`
	} `json:"event"`
}

// chatParams serves all the methods of a chat, each of which reads a few of its fields.
type chatParams struct {
	Chat     string          `json:"chatId,omitempty"`
	Message  string          `json:"message,omitempty"`
	Contexts []promptContext `json:"contexts,omitempty"`
	Model    string          `json:"model,omitempty"`
	Agent    string          `json:"agent,omitempty"`
	Variant  string          `json:"variant,omitempty"`
	Trust    *bool           `json:"trust,omitempty"`
	Call     string          `json:"toolCallId,omitempty"`
	Save     string          `json:"save,omitempty"`
	Limit    int             `json:"limit,omitempty"`
	Before   string          `json:"before,omitempty"`
	Content  string          `json:"contentId,omitempty"`
	Include  []string        `json:"include,omitempty"`
}

type promptContext struct {
	Type    string `json:"type"`
	Label   string `json:"label,omitempty"`
	Content string `json:"content,omitempty"`
	Path    string `json:"path,omitempty"`
}

// item is a piece of a chat, live or from its history.
type item struct {
	ChatID, ParentChatID, Role string
	Content                    content
}

// content has the fields of all its types.
type content struct {
	Type, Text, State string
	// ContentID names a Message of the person's.
	ContentID         string
	Title, URL        string
	MediaType, Base64 string

	ID, Name, Server, Origin, Summary string
	Arguments                         json.RawMessage
	ManualApproval                    bool
	Outputs                           json.RawMessage
	Details                           details
	// Error is a boolean for a tool, and text for a hook, whose Status is how it exited.
	Error, Status json.RawMessage

	SessionTokens    int64
	SessionCost      string
	Limit            struct{ Context int64 }
	ContextBreakdown struct{ UsedTokens, ContextLimit int64 }
}

type details struct {
	Type, Path, Diff string
	SubagentChatID   string
	Tasks            []struct{ Subject, Status string }
}

// configUpdate is a patch, in which nil means unchanged.
type configUpdate struct {
	ChatID string
	Chat   struct {
		Models, Agents, Variants []string
		SelectModel, SelectAgent string
		SelectTrust              *bool
		// SelectVariant is null for no variant.
		SelectVariant json.RawMessage
	}
}

type task struct{ Type, TaskID, Title string }

type question struct {
	ChatID, Question, ToolCallID string
	Options                      []struct{ Label, Description string }
	AllowFreeform                *bool
}

type answer struct {
	Answer    *string `json:"answer"`
	Cancelled bool    `json:"cancelled"`
}
