package acp

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"strings"
	"time"

	sdk "github.com/coder/acp-go-sdk"

	"omacrew/agents"
	"omacrew/agents/driver/jsonrpc"
	"omacrew/resources/i18n"
)

// authRequired is the code of the error with which an Agent says that it is signed out.
const authRequired = -32000

var notFound = regexp.MustCompile(`(?i)(thread|session|conversation) not found`)

// opening is how far a session has got towards its first prompt.
type opening struct {
	peer sdk.InitializeResponse
	id   sdk.SessionId
	// loading means that the Agent is resuming, and may be retelling what we have already.
	loading, ready bool
	// unproven means that it has resumed but taken no prompt. Codex finds only then that its record is gone.
	unproven bool
	// broken is why the session could not begin.
	broken *agents.Failure
	// lost is a Message that the Agent has dropped in resuming, until it has been told again.
	lost string
	// told is the digest of the Instructions that the Native Session has, and saved what was last announced of it.
	told, saved string
}

// opened is the answer to a new or resumed session. The SDK no longer has the models, which Gemini still sends.
type opened struct {
	SessionID     sdk.SessionId
	Modes         *sdk.SessionModeState
	ConfigOptions []sdk.SessionConfigOption
	Models        *struct {
		CurrentModelID  string
		AvailableModels []struct{ ModelID, Name, Description string }
	}
}

func (s *session) initialize() {
	s.Emit(agents.Progress{Text: i18n.Sprintf("Starting %s…", s.driver.name)})
	jsonrpc.Call(s.rpc, "initialize", sdk.InitializeRequest{
		ProtocolVersion: 1,
		ClientInfo:      &sdk.Implementation{Name: "omacrew", Title: new("Omacrew"), Version: s.driver.config.Version},
		ClientCapabilities: sdk.ClientCapabilities{
			Auth:        sdk.AuthCapabilities{Terminal: true},
			Elicitation: &sdk.ElicitationCapabilities{Form: &sdk.ElicitationFormCapabilities{}},
			Session: &sdk.ClientSessionCapabilities{
				Notices:    &sdk.NoticeCapabilities{},
				Compaction: &sdk.CompactionCapabilities{},
			},
		},
	}, func(peer sdk.InitializeResponse, err *jsonrpc.Error) {
		s.peer = peer
		switch {
		case err != nil:
			s.couldNotOpen(err)
		case peer.ProtocolVersion != 1:
			s.couldNotOpen(
				&jsonrpc.Error{
					Message: i18n.Sprintf(
						"It speaks version %d of ACP, and Omacrew speaks version 1.",
						int(peer.ProtocolVersion),
					),
				},
			)
		case s.driver.authMethod != "":
			s.authenticate()
		default:
			s.open()
		}
	})
}

// signInTimeout is how long naming a way to sign in may take. An Agent that is signed out may wait for a browser.
const signInTimeout = 15 * time.Second

func (s *session) authenticate() {
	late := time.AfterFunc(signInTimeout, func() {
		s.Post(func() {
			s.couldNotOpen(&jsonrpc.Error{Code: authRequired, Message: i18n.T("It is waiting for a sign-in.")})
			if s.watch != nil {
				s.watch()
			}
		})
	})
	jsonrpc.Call(
		s.rpc,
		"authenticate",
		sdk.AuthenticateRequest{MethodId: s.driver.authMethod},
		func(_ struct{}, err *jsonrpc.Error) {
			if !late.Stop() {
				return
			}
			if err == nil {
				s.open()
				return
			}
			err.Code = authRequired
			s.couldNotOpen(err)
		},
	)
}

func (s *session) resumes() bool {
	return s.peer.AgentCapabilities.LoadSession || s.peer.AgentCapabilities.SessionCapabilities.Resume != nil
}

func (s *session) open() {
	if s.launch.errand != nil {
		s.launch.errand(s)
		return
	}
	can, launch := s.peer.AgentCapabilities.SessionCapabilities, s.launch
	servers, err := s.mcpServers()
	if err != nil {
		s.couldNotOpen(&jsonrpc.Error{Message: err.Error()})
		return
	}
	request := sdk.NewSessionRequest{Cwd: launch.Folder, McpServers: servers}
	if can.AdditionalDirectories != nil {
		request.AdditionalDirectories = launch.MoreFolders
	}
	var id string
	id, s.told = splitNativeSession(launch.NativeSession)
	switch {
	case launch.instructed || launch.throwaway:
		s.told = digest(launch.Instructions)
	case s.driver.sessionMeta != nil:
		request.Meta, s.told = s.driver.sessionMeta(launch.Instructions), digest(launch.Instructions)
	case can.SystemPrompt != nil:
		request.SystemPrompt = &sdk.SystemPrompt{
			Mode:    sdk.SystemPromptModeAppend,
			Content: []sdk.ContentBlock{sdk.TextBlock(launch.Instructions)},
		}
		if id == "" { // a resumed session may keep those that it began with
			s.told = digest(launch.Instructions)
		}
	}
	if id == "" {
		jsonrpc.Call(s.rpc, "session/new", request, s.opened)
		return
	}

	s.id, s.loading, s.unproven, s.saved = sdk.SessionId(id), true, true, launch.NativeSession
	s.resume(can.Resume != nil, sdk.LoadSessionRequest{
		SessionId:             s.id,
		Cwd:                   request.Cwd,
		McpServers:            request.McpServers,
		AdditionalDirectories: request.AdditionalDirectories,
		SystemPrompt:          request.SystemPrompt,
		Meta:                  request.Meta,
	})
}

// resume takes up the Native Session, if so asked by the call that skips its retelling. Some versions of Qwen Code
// announce that call and lack it.
func (s *session) resume(skipRetelling bool, request sdk.LoadSessionRequest) {
	method := "session/load"
	if skipRetelling {
		method = "session/resume"
	}
	jsonrpc.Call(s.rpc, method, request, func(result opened, err *jsonrpc.Error) {
		if skipRetelling && err != nil && err.Code == jsonrpc.MethodNotFound {
			s.resume(false, request)
			return
		}
		s.loading, result.SessionID = false, s.id
		if err != nil && err.Code != authRequired {
			s.Emit(agents.SessionLost{Details: err.Error()})
			return
		}
		s.opened(result, err)
	})
}

func (s *session) opened(result opened, err *jsonrpc.Error) {
	if err != nil {
		s.couldNotOpen(err)
		return
	}
	s.id, s.ready = result.SessionID, true
	s.Emit(agents.Progress{})
	if s.launch.warning != "" {
		s.Emit(agents.Notice{Text: s.launch.warning, Warning: true, NoTools: true})
	}
	if s.launch.whenReady != nil {
		s.launch.whenReady(s)
	}
	s.readOffers(result)
	s.advance()
}

func (s *session) couldNotOpen(err *jsonrpc.Error) {
	s.broken = s.failure(i18n.Sprintf("%s could not begin.", s.driver.name), err)
	s.stale.Store(true)
	s.Emit(agents.Progress{})
	s.advance()
}

func (s *session) failure(summary string, err *jsonrpc.Error) *agents.Failure {
	if err.Code == authRequired {
		return &agents.Failure{
			Summary:    i18n.Sprintf("%s is signed out.", s.driver.name),
			Details:    err.Error(),
			NeedsSetUp: true,
			SignedOut:  true,
		}
	}
	return &agents.Failure{Summary: summary, Details: err.Error()}
}

// A Native Session is the Agent's id for it, a space, and the digest of the Instructions that it has been told.
func splitNativeSession(native string) (id, told string) {
	if space := strings.LastIndexByte(native, ' '); space >= 0 {
		return native[:space], native[space+1:]
	}
	return native, ""
}

func digest(instructions string) string {
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(instructions)))
}

// announceSession waits for a prompt to be taken, since Agents keep no session before that.
func (s *session) announceSession() {
	if native := string(s.id) + " " + s.told; s.resumes() && native != s.saved {
		s.saved = native
		s.Emit(agents.SessionSaved{NativeSession: native})
	}
}
