package plugins_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"omacrew/agents/grant/granttest"
	"omacrew/agents/plugins/accounts"
	"omacrew/agents/plugins/mcpconfig"
	"omacrew/store"
)

// install adds a Skill, and returns its key.
func (r *rig) install(name string) string {
	file := filepath.Join(r.home, name+".md")
	text := fmt.Sprintf("---\nname: %s\ndescription: About %[1]s\n---\nThe steps of %[1]s.", name)
	r.check(os.WriteFile(file, []byte(text), 0o600))
	return must(r.skills.Install(granttest.Person, must(r.skills.Inspect(r.t.Context(), file, "")))).Key
}

func (r *rig) editBot(id string, edit func(*store.Bot)) {
	bot := must(r.store.Bot(id))
	edit(&bot)
	r.check(r.store.UpdateBot(bot))
}

// choose gives Ada what a list with commas names.
func (r *rig) choose(list string) {
	choice := must(r.Offerings().Parse(strings.Split(list, ",")))
	r.editBot(r.ada, func(bot *store.Bot) { bot.Plugins = choice })
}

func (r *rig) expectChoice(bot string, want ...string) {
	r.t.Helper()
	if got := r.Offerings().Names(must(r.store.Bot(bot)).Plugins); !slices.Equal(got, want) {
		r.t.Errorf("the Bot has %q, want %q", got, want)
	}
}

// stock adds Gmail, the servers hub and wiki, and the Skills pdf and tides. It counts the calls to Gmail and hub.
func (r *rig) stock() (calls *atomic.Int32) {
	calls = new(atomic.Int32)
	r.connectGoogle(func(http.ResponseWriter, *http.Request) { calls.Add(1) }, "gmail")
	r.add("hub", r.start(&fake{
		instructions: "Mind the hub.",
		tools:        listing(`{"name": "get"}, {"name": "push"}`),
		resources:    func(string) string { return `{"resources": [{"uri": "hub://readme", "name": "Readme"}]}` },
		call: func(string) string {
			calls.Add(1)
			return `{"content": [{"type": "text", "text": "Done"}]}`
		},
	}))
	r.add("wiki", r.start(&fake{instructions: strings.Repeat("Mind the wiki. ", 2000)}))
	r.install("pdf")
	r.install("tides")
	return calls
}

func TestABotIsOfferedOnlyWhatWasChosen(t *testing.T) {
	r := newRig(t)
	r.stock()
	revisions := map[string]bool{}
	for list, tools := range map[string]string{
		"all":               "gmail_1_request hub_get hub_push hub_read_resource read_instructions read_skill wiki_act",
		"hub":               "hub_get hub_push hub_read_resource",
		"hub/get":           "hub_get",
		"hub/push":          "hub_push",
		"hub/read_resource": "hub_read_resource",
		"gmail,tides":       "gmail_1_request read_skill",
		"gmail/request,pdf": "gmail_1_request read_skill",
	} {
		r.choose(list)
		a := r.startAgent()
		a.expectTools(strings.Fields(tools)...)
		if revisions[a.revision] {
			t.Errorf("%s would not get a new process", list)
		}
		revisions[a.revision] = true
	}

	r.choose("hub/get,tides")
	kit := r.hold()
	defer kit.Release()
	r.expect(kit.Instructions(), "Mind the hub", "About tides", "!wiki", "!pdf")
	r.expect(fmt.Sprint(kit.Commands()), "tides", "!pdf")
	r.expect(fmt.Sprint(kit.Expand("/tides")), "The steps of tides", "true")
	r.expect(fmt.Sprint(kit.Expand("/pdf")), "!The steps", "false")
	r.expect(r.startAgent().call("read_skill", `{"name": "pdf"}`), "No Skill named")

	r.choose("none")
	r.expect("<"+r.startAgent().revision+">", "<>")
}

func TestWhatIsTakenAwayDuringATurnIsRefused(t *testing.T) {
	r := newRig(t)
	calls := r.stock()
	a, kit := r.startAgent(), r.hold()
	defer kit.Release()
	r.choose("hub/get,tides")
	for tool, arguments := range map[string]string{
		"hub_push":          "{}",
		"hub_read_resource": "{}",
		"gmail_1_request":   `{"method": "GET", "path": "/gmail/v1/users/me"}`,
		"read_skill":        `{"name": "pdf"}`,
	} {
		r.expect(a.call(tool, arguments), "Nothing was done")
	}
	r.expect(a.call("read_instructions", `{"tool": "wiki_act"}`), "!Mind the wiki")
	r.expect(fmt.Sprint(kit.Expand("/pdf")), "!The steps")
	r.expect(a.call("hub_get", "{}"), "Done")
	r.expect(a.call("read_skill", `{"name": "tides"}`), "The steps of tides")

	r.editBot(r.ada, func(bot *store.Bot) { bot.ToolsOff = store.PluginTools })
	r.expect(a.call("hub_get", "{}"), "Nothing was done")
	if calls.Load() != 1 {
		t.Errorf("%d calls got through, want 1", calls.Load())
	}
}

func TestNoPathLeadsOutOfASkill(t *testing.T) {
	r := newRig(t)
	r.install("pdf")
	r.install("tides")
	listed := r.skills.Listed()
	own, other := filepath.Dir(listed[0].Path), listed[1].Path
	r.check(os.Symlink(other, filepath.Join(own, "link.md")))
	relative := must(filepath.Rel(own, other))
	r.choose("pdf")
	a := r.startAgent()
	for _, path := range []string{other, relative, own + "/" + relative, "link.md"} {
		r.expect(a.call("read_skill", fmt.Sprintf(`{"name": "pdf", "file": %q}`, path)), "!The steps")
	}
	r.expect(a.call("read_skill", fmt.Sprintf(`{"name": "pdf", "file": %q}`, listed[0].Path)), "The steps of pdf")
}

func TestAChoiceFollowsANewNameAndNotAnOldOne(t *testing.T) {
	r := newRig(t)
	r.stock()
	connect := func(service string) {
		wish := accounts.SignIn{Account: 1, Services: []string{service}, Token: "pasted-token"}
		must(r.keeper.SignIn(t.Context(), granttest.Person, wish))
	}
	r.choose("hub/get,gmail,pdf")
	r.check(r.Edit(t.Context(), granttest.Person, "hub", func(server *mcpconfig.Server) { server.Name = "Forge" }))
	r.install("pdf")
	connect("google-drive")
	r.restart()
	r.expectChoice(r.ada, "Forge/get", "Gmail 1", "pdf")

	must(r.Remove(t.Context(), "Forge"))
	r.check(r.skills.Remove("pdf"))
	must(r.keeper.Remove(1, "gmail"))
	r.add("Forge", r.start(&fake{tools: listing(`{"name": "get"}`)}))
	r.install("pdf")
	connect("gmail")
	r.restart()
	r.expectChoice(r.ada)
	r.startAgent().expectTools()
}

func TestNamesAreReadAndWrittenBack(t *testing.T) {
	r := newRig(t)
	r.connectGoogle(func(http.ResponseWriter, *http.Request) {}, "gmail", "google-drive")
	must(r.keeper.SignIn(t.Context(), granttest.Person, accounts.SignIn{Services: []string{"gmail"}, Token: "other"}))
	r.add("My Kit", r.start(&fake{tools: listing(`{"name": "get"}, {"name": "Get"}, {"name": "get/all"}`)}))
	for _, name := range []string{"notes", "all", "acme/wiki"} {
		r.add(name, `{"command": "true", "disabled": true}`)
	}
	r.install("Notes")
	all := r.Offerings()
	for list, want := range map[string]string{
		" ALL ":                          "all",
		"None":                           "",
		" , ":                            "",
		"  my   KIT ,my kit/get":         "My Kit",
		"my kit / GET/all, My Kit/Get":   "My Kit/get/all|My Kit/Get",
		"Skill: notes,server:NOTES":      "server:notes|skill:Notes",
		"server:all":                     "server:all",
		"ACME/wiki":                      "acme/wiki",
		"google-drive, gmail  2/Request": "Google Drive 1|Gmail 2/request",
	} {
		choice := must(all.Parse(strings.Split(list, ",")))
		names := all.Names(choice)
		if strings.Join(names, "|") != want || !must(all.Parse(names)).Equal(choice) {
			t.Errorf("%q gives %q, want %q and the same choice from that", list, names, want)
		}
	}
	for list, problem := range map[string]string{
		"nope":        "“nope”. The choices are: all, none, My Kit, server:notes, server:all, acme/wiki, Google Drive 1",
		"notes":       "Give one of: server:notes, skill:Notes",
		"gmail":       "Give one of: Gmail 1, Gmail 2",
		"my kit/GET":  "Give one of: My Kit/get, My Kit/Get",
		"my kit/put":  "The choices are: My Kit/get, My Kit/Get, My Kit/get/all",
		"my kit/":     "There is no Plugin",
		"acme/wiki/x": "No tools of “acme/wiki” are known",
		"all,my kit":  "“all” cannot be in a list",
	} {
		choice, err := all.Parse(strings.Split(list, ","))
		r.expect(fmt.Sprint(err), problem)
		if choice.Exceeds(store.PluginChoice{}) {
			t.Errorf("%q gives %q beside its error", list, choice)
		}
	}
}

func TestToolsAreTickedOneByOne(t *testing.T) {
	r := newRig(t)
	r.add("hub", r.start(&fake{tools: listing(`{"name": "get"}, {"name": "push"}`)}))
	r.install("pdf")
	all := r.Offerings()
	var choice store.PluginChoice
	for _, step := range []struct {
		tool string
		on   bool
		want string
	}{
		{"push", false, "hub/get pdf"},
		{"get", false, "pdf"},
		{"push", true, "hub/push pdf"},
		{"get", true, "hub pdf"},
	} {
		before := choice
		choice = all.SetTool(choice, all[0], step.tool, step.on)
		if got := strings.Join(all.Names(choice), " "); got != step.want || choice.Exceeds(before) != step.on {
			t.Errorf("%+v gives %q, which is a grant: %t", step, got, choice.Exceeds(before))
		}
	}
}
