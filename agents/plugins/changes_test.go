package plugins_test

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"omacrew/agents/grant/granttest"
	"omacrew/agents/plugins"
	"omacrew/agents/plugins/accounts"
	"omacrew/agents/plugins/mcpconfig"
)

// forbidding answers 403, which is no call for a sign-in, unless it gets the token.
func forbidding(t *testing.T, token string) string {
	return serve(t, func(request *http.Request) int {
		if request.Header.Get("Authorization") != "Bearer "+token {
			return http.StatusForbidden
		}
		return 0
	})
}

func TestASignInMendsABrokenServer(t *testing.T) {
	r := newRig(t)
	before := r.add("wiki", `{"url": "`+forbidding(t, "pasted")+`"}`)
	must(r.keeper.SignIn(t.Context(), granttest.Person, accounts.SignIn{Server: "wiki", Token: "pasted"}))
	if after := must(r.Await(t.Context(), "wiki")); before.State != plugins.Broken || after.State != plugins.Ready {
		t.Errorf("it was %s, and is %s: %s", before.State, after.State, after.Problem)
	}
}

func TestARunningAgentKeepsTheSecretsOfAServerThatIsDisabledAndRemoved(t *testing.T) {
	r := newRig(t)
	r.add("far", `{"url": "`+forbidding(t, "planted")+`", "headers": {"Authorization": "Bearer planted"}}`)
	r.restart()
	a := r.startAgent()
	r.check(r.SetEnabled(granttest.Person, "far", false))
	must(r.Remove(t.Context(), "far"))
	r.expect(a.call("far_greet", "{}"), "Hello")
}

func TestAnAddressIsShownWithoutItsKeys(t *testing.T) {
	r := newRig(t)
	key, host := strings.Repeat("k", 16)+".:~"+strings.Repeat("e", 16), strings.Repeat("h", 40)+".invalid"
	for address, want := range map[string]string{
		"https://" + host + "/short/" + key + "/" + key + "?a=b&c=" + key: "https://" + host +
			"/short/••••/••••?a=••••&c=••••",
		"https://me:p@ss@" + host + "/mcp": "https://••••@" + host + "/mcp",
		"${BASE}/" + key:                   "${BASE}/••••",
	} {
		if got := r.add("it", `{"disabled": true, "url": "`+address+`"}`).URL; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestAValueIsNotLostWhenTheKindOfServerChanges(t *testing.T) {
	r := newRig(t)
	r.add("it", `{"disabled": true, "command": "true", "env": {"KEY": "planted"}}`)
	r.expect(fmt.Sprint(r.Edit(t.Context(), granttest.Person, "it", func(server *mcpconfig.Server) {
		server.Transport, server.URL, server.Headers, server.Env = mcpconfig.HTTP, "https://example.invalid",
			server.Env, nil
	})), "“KEY” again")
}

func TestASkillsDescriptionIsMeasuredInCharacters(t *testing.T) {
	r := newRig(t)
	file, description := filepath.Join(r.home, "tides.md"), strings.Repeat("潮", 1024)
	r.check(os.WriteFile(file, []byte("---\ndescription: "+description+"!\n---\n"), 0o600))
	must(r.skills.Install(granttest.Person, must(r.skills.Inspect(t.Context(), file, ""))))
	kit := r.hold()
	defer kit.Release()
	r.expect(kit.Instructions(), description, "!潮!")
}

func TestAVariableWithoutBracesIsFilledIn(t *testing.T) {
	r := newRig(t)
	const script = `HOME=own; printf '%s\n' $HOME "$@" "$PASSWORD" "$PLACE" "$KEY" > seen`
	r.add("it", fmt.Sprintf(`{"command": "sh", "args": ["-c", %q, "sh", "$HOME/a", "--in=$PWD", "~", "$top", "$KEY"],
		"cwd": ".", "env": {"PASSWORD": "pa$SWORD", "PLACE": "~/b", "KEY": "$MY_TOKEN"}}`, script))
	want := strings.ReplaceAll("own ~/a --in=~ ~ $top $KEY pa$SWORD ~/b from-the-session", "~", r.home)
	if got := strings.Fields(string(must(os.ReadFile(filepath.Join(r.home, "seen"))))); strings.Join(got, " ") != want {
		t.Errorf("the server gets %q, want %q", got, want)
	}
	r.expect(r.add("it", `{"command": "sh", "env": {"KEY": "$UNSET_TOKEN"}}`).Problem, "needs the variable UNSET_TOKEN")
}

// A launcher such as npx would otherwise run what a sandboxed Bot has left in its folder.
func TestAServerStartsApartFromTheThreadsFolder(t *testing.T) {
	r := newRig(t)
	r.add("it", `{"command": "sh", "args": ["-c", "{ pwd -P; echo $1; } > $2", "sh", ".", "./seen"]}`)
	if seen := string(must(os.ReadFile(filepath.Join(r.home, "seen")))); seen != "/\n"+r.home+"\n" {
		t.Errorf("its folder, and what a dot stands for, are %q", seen)
	}
}
