package control_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"omacrew/agents/agenttest"
	"omacrew/agents/choices"
	"omacrew/agents/control"
	"omacrew/agents/control/client"
	"omacrew/agents/grant/granttest"
	"omacrew/agents/passwords"
	"omacrew/store"
	"omacrew/store/setting"
)

// declaredVerbs reads the constants of the type Verb from the client's source.
func declaredVerbs(t *testing.T) []string {
	var verbs []string
	for _, path := range must(filepath.Glob("client/*.go")) {
		file := must(parser.ParseFile(token.NewFileSet(), path, nil, 0))
		for node := range ast.Preorder(file) {
			declaration, ok := node.(*ast.ValueSpec)
			if !ok {
				continue
			}
			generic, ok := declaration.Type.(*ast.IndexListExpr)
			if ok && generic.X.(*ast.Ident).Name == "Verb" {
				verbs = append(verbs, must(strconv.Unquote(declaration.Values[0].(*ast.BasicLit).Value)))
			}
		}
	}
	if !slices.Contains(verbs, string(client.Send)) {
		t.Fatalf("found only the verbs %q", verbs)
	}
	return verbs
}

func TestEveryVerbIsClassedAsReadingTighteningOrGranting(t *testing.T) {
	classes := newRig(t, time.Hour).Control.Classes()
	for _, verb := range declaredVerbs(t) {
		if !slices.Contains([]control.Class{control.Reading, control.Tightening, control.Granting}, classes[verb]) {
			t.Errorf("the verb %q has no class. Serve it with reading, tightening or granting", verb)
		}
		delete(classes, verb)
	}
	if len(classes) > 0 {
		t.Errorf("these are served, but the client declares none of them: %v", classes)
	}
}

// attempt is one call of a verb.
type attempt struct {
	verb string
	call func(*client.Conn) error
}

func try[P, R any](verb client.Verb[P, R], params P) attempt {
	return attempt{string(verb), func(conn *client.Conn) error {
		_, err := verb.Call(conn, params)
		return err
	}}
}

// grants has, for each granting verb, calls that would widen something.
func (r *rig) grants(thread string) []attempt {
	open := func(kind store.RequestKind) client.Response {
		request := must(r.Inbox.Raise(store.Request{Thread: thread, Kind: kind, Options: []string{"always"}}))
		return client.Response{ID: strconv.FormatInt(request.ID, 10), Text: "always"}
	}
	approval, question := open(store.Approval), open(store.Question)
	omcp := filepath.Join(r.home, "omcp.json")
	r.check(os.WriteFile(omcp, []byte(`{"profile": "operate", "notifyOnConnect": false}`), 0o600))
	chain := strconv.FormatInt(must(r.Store.Chains(1))[0].ID, 10)
	ada, plugin := client.Target{Bot: "Ada"}, client.PluginRef{Plugin: "notes"}
	folder := r.t.TempDir()
	stored := must(r.Passwords.Add(r.t.Context(), granttest.Person, "shop.example", passwords.Change{Secret: new("s")}))
	pair := []store.Bot{
		must(r.Bots.CreateBot(granttest.Person, store.Bot{Name: "Kim", Agent: "pi"})),
		must(r.Bots.CreateBot(granttest.Person, store.Bot{Name: "Lou", Agent: "pi"})),
	}
	must(r.Groups.CreateGroup(granttest.Person, store.Bot{Name: "Pair", Members: pair}))
	shop := client.PasswordRef{Password: stored.Name}
	r.check(r.Threads.MoveThread(granttest.Person, thread, r.t.TempDir())) // which a fork would have too
	first := must(r.Store.EntriesAfter(thread, 0, 1))[0]
	elsewhere := client.ForkRequest{Thread: thread, Entry: strconv.FormatInt(first.ID, 10), Text: "Hello"}
	return []attempt{
		try(client.ForkThread, elsewhere),
		try(client.RetryThread, elsewhere),
		try(client.EditThread, elsewhere),
		try(client.OpenTerminal, client.Terminal{Thread: thread}),
		try(client.SetPaused, client.Switch{}),
		try(client.TogglePause, client.None{}),
		try(client.BeginAgentSignIn, client.AgentSignIn{Agent: "pi"}),
		try(client.FinishAgentSignIn, client.AgentSignIn{Agent: "pi"}),
		try(client.EditBot, client.BotEdit{Bot: "Ada", ReachEdit: client.ReachEdit{Access: new("full")}}),
		try(client.EditBot, client.BotEdit{Bot: "Ada", ReachEdit: client.ReachEdit{Share: []string{folder}}}),
		try(client.EditBot, client.BotEdit{Bot: "Ada", ReachEdit: client.ReachEdit{SSHAgent: new(true)}}),
		try(client.EditBot, client.BotEdit{Bot: "Ada", ReachEdit: client.ReachEdit{GitHub: new(true)}}),
		try(client.EditBot, client.BotEdit{Bot: "Ada", ReachEdit: client.ReachEdit{Variables: &[]string{"KEY"}}}),
		try(client.CreateBot, client.NewBot{Name: "Max", Agent: "pi", Reach: client.Reach{Access: "full"}}),
		try(client.Restore, client.BackupFile{File: "backup.zip"}),
		try(client.EditSettings, setting.Edit{Names: []string{"daily-cost"}, Values: setting.Values{DailyCost: 9}}),
		try(client.AddParts, client.PartNames{Names: []string{"login"}}),

		try(client.AddAgent, client.NewAgent{Name: "other", Command: []string{"true"}}),
		try(client.SetAgentPath, client.AgentPath{Agent: "pi", Path: "/bin/true"}),
		try(client.SetEndpoint, client.Endpoint{Agent: "pi", URL: r.model.URL()}),
		try(client.SetEndpoint, client.Endpoint{Agent: "pi", Edit: true}),
		try(client.SetEndpoint, client.Endpoint{Agent: "pi"}),
		try(client.HandBack, client.Target{}),
		try(client.HandBack, ada),

		try(client.CreateBot, client.NewBot{Name: "Bo", Agent: "pi", HostTools: true}),
		try(client.CreateBot, client.NewBot{Name: "Bo", Agent: "pi", Selection: choices.Selection{Mode: "yolo"}}),
		try(client.EditBot, client.BotEdit{Bot: "Ada", HostTools: new(true)}),
		try(client.EditBot, client.BotEdit{Bot: "Ada", SelectionEdit: client.SelectionEdit{Trust: new("on")}}),
		try(client.EditBot, client.BotEdit{Bot: "Ada", Agent: new("codex"), Looser: true}),
		try(client.EditBot, client.BotEdit{Bot: "Ada", StandIn: client.StandInEdit{Agent: new("codex")}}),
		try(client.DuplicateBot, client.BotCopy{Bot: "Ada", Name: "Bo"}),
		try(client.Send, client.Outgoing{Target: ada, Text: "Hi", Selection: choices.Selection{Mode: "yolo"}}),
		try(client.Send, client.Outgoing{Target: ada, Text: "Hi", Selection: choices.Selection{Trust: "on"}}),
		try(client.CreateBot, client.NewBot{Name: "Bo", Agent: "pi", Folder: folder}),
		try(client.EditBot, client.BotEdit{Bot: "Ada", Folder: &folder}),
		try(client.Send, client.Outgoing{Target: ada, Text: "Hi", Folder: folder}),
		try(client.MoveThread, client.ThreadEdit{Thread: thread, Value: folder}),
		try(client.SetMoreFolders, client.ThreadFolders{Thread: thread, Folders: []string{folder}}),
		try(client.ResumeNativeSession, client.NativeRef{Bot: "Ada", Folder: folder, ID: "any"}),
		try(
			client.Select,
			client.ThreadSelection{Thread: thread, SelectionEdit: client.SelectionEdit{Trust: new("on")}},
		),
		try(
			client.AddSchedule,
			client.NewSchedule{Bot: "Ada", Text: "Hi", When: client.When{Every: "1h"}, CheckCommand: "id"},
		),

		try(client.Approve, client.Response{ID: approval.ID}),
		try(client.Approve, approval),
		try(client.Answer, question),
		try(client.ResumeChain, client.ChainRef{ID: chain}),

		try(client.CreateGroup, client.NewGroup{Name: "Both", Members: []string{"Ada"}}),
		try(client.EditGroup, client.GroupEdit{GroupRef: client.GroupRef{Group: "Pair"}, Add: []string{"Ada"}}),
		try(client.EditGroup, client.GroupEdit{GroupRef: client.GroupRef{Group: "Pair"}, Folder: &folder}),
		try(client.AskOpinion, client.Opinion{Thread: thread}),

		try(client.Commit, client.CommitRequest{GitStep: client.GitStep{Thread: thread}, Message: "Work"}),
		try(client.Push, client.GitStep{Thread: thread}),
		try(client.Propose, client.GitStep{Thread: thread}),
		try(client.Merge, client.GitStep{Thread: thread}),

		try(client.EditHost, client.HostEdit{Announce: new(false)}),
		try(client.ImportHost, client.HostFile{Path: omcp}),

		try(client.ImportPlugins, client.PluginJSON{Text: `{"notes": {"command": "true"}}`}),
		try(client.AddPlugin, client.PluginEdit{Name: "notes", Command: []string{"true"}}),
		try(client.EditPlugin, client.PluginEdit{PluginRef: plugin, Command: []string{"true"}}),
		try(client.EnablePlugin, plugin),
		try(client.InstallSkill, client.SkillSource{Source: r.home}),
		try(client.EnableSkill, client.SkillName{Name: "notes"}),
		try(client.UpdateSkills, client.SkillName{Name: "notes"}),
		try(client.UpdateSkills, client.SkillName{}),
		try(client.SignIn, client.AccountSignIn{Server: "notes"}),
		try(client.AddPassword, client.PasswordEdit{Site: "bank.example", Secret: new("secret")}),
		try(client.EditPassword, client.PasswordEdit{PasswordRef: shop, Bots: &[]string{"Ada"}}),
		try(client.ConnectSlack, client.SlackSetUp{Bot: "Ada"}),
		try(client.SetSlackBot, client.SlackSetUp{Bot: "Ada"}),
		try(client.AllowInSlack, client.SlackUserIDs{Users: []string{"U0GRACE01"}}),
	}
}

// serveTo serves the same app on another socket, where callers are judged by that desktop.
func (r *rig) serveTo(desktop granttest.Desktop) (perform func(attempt) error) {
	services := r.Control.Services
	services.Desktop = desktop
	socket := filepath.Join(r.t.TempDir(), "socket")
	r.t.Cleanup(control.Serve(must(control.Listen(socket)), services).Close)
	return func(a attempt) error {
		conn := must(client.Dial(socket))
		defer conn.Close()
		return a.call(conn)
	}
}

func TestEveryGrantIsRefusedToAClientAndWhileOneHasInput(t *testing.T) {
	r := newRig(t, time.Hour)
	must(r.Bots.CreateBot(granttest.Person, store.Bot{Name: "Bob", Agent: "pi"}))
	thread := r.work("", agenttest.Call("send_bot_message", `{"to": "Bob", "text": "This begins a Chain"}`))
	r.check(r.Crew.SetPaused(granttest.Person, true))
	grants := r.grants(thread)

	for refusal, desktop := range map[string]granttest.Desktop{
		"started by “Editor”": {Below: os.Getpid()},
		granttest.Refusal:     {Holder: "Editor"},
	} {
		perform := r.serveTo(desktop)
		for _, grant := range grants {
			if err := perform(grant); err == nil || !strings.Contains(err.Error(), refusal) {
				t.Errorf("%s: got %v, want %q", grant.verb, err, refusal)
			}
		}
		for _, harmless := range []attempt{
			try(client.SetPaused, client.Switch{On: true}),
			try(client.EditSettings, setting.Edit{Names: []string{"notify-failed"}}),
			try(client.EditBot, client.BotEdit{Bot: "Ada", ToolsOff: &[]string{"mail"}}),
			try(client.Send, client.Outgoing{Target: client.Target{Bot: "Ada"}, Text: "Hi"}),
			try(client.EditHost, client.HostEdit{Tool: "screenshot", Permission: "off"}),
		} {
			if err := perform(harmless); err != nil {
				t.Errorf("%s grants nothing, but gave %v", harmless.verb, err)
			}
		}
	}

	for verb, class := range r.Control.Classes() {
		tried := slices.ContainsFunc(grants, func(grant attempt) bool { return grant.verb == verb })
		if tried != (class == control.Granting) {
			t.Errorf("the verb %q is %s, and this test tries a grant with it: %t", verb, class, tried)
		}
	}
}
