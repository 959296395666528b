package mcpconfig_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"omacrew/agents/plugins/mcpconfig"
)

func expectEntries(t *testing.T, text string, want ...mcpconfig.Entry) {
	t.Helper()
	got, err := mcpconfig.Parse(text)
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%s\n%v (-want +got):\n%s", text, err, diff)
	}
}

func local(name string, command ...string) mcpconfig.Entry {
	return mcpconfig.Entry{Server: mcpconfig.Server{Name: name, Transport: mcpconfig.Stdio, Command: command}}
}

func TestALocalServerAsREADMEsGiveIt(t *testing.T) {
	want := local("docs", "npx", "-y", "x", "a b")
	want.Env = map[string]string{"KEY": "k=1", "PORT": "80"}
	const entry = `{"command": "npx", "args": ["-y", "x", "a b"], "env": {"KEY": "k=1", "PORT": "80"}}`
	const table = "command = \"npx\"\nargs = [\n  \"-y\", 'x', \"a b\",\n]\n"
	for _, text := range []string{
		"[mcp_servers.docs]\n" + table + `env = {KEY = "k=1", PORT = 80}`,
		"```toml\r\n# codex mcp add\r\nmodel = \"o\"\r\n[projects.\"/a\"]\r\ntrust_level = \"trusted\"\r\n" +
			"[mcp_servers.\"docs\"]\n" + table + "[mcp_servers.docs.env]\nKEY = \"k=1\"\nPORT = \"80\"\n```",
		"[[mcp_servers]]\n\u00a0\u00a0name = \"docs\"\n" + table + "env.KEY = 'k=1'\nenv.PORT = 80",

		`claude mcp add docs -e KEY=k=1 -e PORT=80 -- npx -y x "a b"`,
		"```bash\n$ claude mcp add --transport stdio --scope user \\ \n  --env KEY=k=1 PORT=80 docs \\\n" +
			"  -- npx -y x a\\ b\n```",
		`claude mcp add docs npx -y x 'a b' --env=KEY="k=1" -s user -e PORT=80 # for all projects`,
		"npm i -g x && claude mcp add-json docs '" + entry + "'\nclaude mcp list",
		`codex mcp add docs --env KEY=k=1 --env PORT=80 -- npx -y x "a b"`,
		`gemini mcp add -e KEY=k=1 -e PORT=80 docs npx -- -y x "a b"`,
		`gemini mcp add docs -e KEY=k=1 PORT=80 "npx -y x 'a b'"` + "\n" + `claude mcp add-json docs '` + entry + `'`,
		`code --add-mcp "{\"name\": \"docs\", ` + strings.ReplaceAll(entry[1:], `"`, `\"`) + `"`,

		`"amp.mcpServers": {"docs": ` + entry + `}`,
		`{"terminal": {"command": "foot"}, "augment.advanced": {"mcpServers": [{"name": "docs", ` + entry[1:] + `]}}`,
		`{"customizations": {"vscode": {"mcp": {"servers": {"docs": ` + entry + `}}}}, "sql": {"servers": {"a": {}}}}`,
		`{"github.copilot.chat.mcp.servers": {"docs": ` + entry + `}, "chat.mcp": true, "disabledMcpServers": ["a"]}`,
		`{"experimental": {"modelContextProtocolServers": [{"name": "docs", "transport": ` + entry + `}]}}`,
	} {
		expectEntries(t, text, want)
	}
}

func TestARemoteServerAsREADMEsGiveIt(t *testing.T) {
	const address = "https://example.org/mcp?a=1&b=2"
	for text, transport := range map[string]mcpconfig.Transport{
		`claude mcp add --transport http far "%s" --header "Authorization: Bearer $TOKEN"`: mcpconfig.HTTP,
		`claude mcp add -H "Authorization:Bearer ${TOKEN}" far '%s' -t sse`:                mcpconfig.SSE,
		`gemini mcp add far '%s' -H 'Authorization: Bearer ${TOKEN}'`:                      mcpconfig.Remote,
		`codex mcp add far --url '%s' --bearer-token-env-var TOKEN`:                        mcpconfig.Remote,
		"[mcp_servers.far]\nurl = '%s'\nbearer_token_env_var = 'TOKEN'":                    mcpconfig.Remote,
	} {
		expectEntries(t, fmt.Sprintf(text, address), mcpconfig.Entry{Server: mcpconfig.Server{
			Name: "far", Transport: transport, URL: address,
			Headers: map[string]string{"Authorization": "Bearer ${TOKEN}"},
		}})
	}
	expectEntries(t, "[mcp_servers.z]\nurl = 'http://z'\nhttp_headers.A = 'a'\nenv_http_headers.B = 'KEY'\n"+
		"[mcp_servers.a]\ncommand = 'a'",
		mcpconfig.Entry{Server: mcpconfig.Server{
			Name: "z", Transport: mcpconfig.Remote, URL: "http://z",
			Headers: map[string]string{"A": "a", "B": "${KEY}"},
		}}, local("a", "a"))
}

func TestAServersOwnOptionsStayItsOwn(t *testing.T) {
	for line, want := range map[string][]string{
		`claude mcp add it -- docker run -e A=1 -t http x`: {"docker", "run", "-e", "A=1", "-t", "http", "x"},
		`claude mcp add it x --timeout 5`:                  {"x", "--timeout", "5"},
		`codex mcp add it docker run -e A=1 x`:             {"docker", "run", "-e", "A=1", "x"},
		`gemini mcp add it docker run -e A -t x --url=u`:   {"docker", "run", "-e", "A", "-t", "x", "--url=u"},
		`claude mcp add it -- x "$(pwd)" $HOME/a "C:\b"`:   {"x", "${workspaceFolder}", "${HOME}/a", `C:\b`},
	} {
		expectEntries(t, line, local("it", want...))
	}
}

func TestWhatCannotBeReadSaysWhyWithoutItsValues(t *testing.T) {
	for text, why := range map[string]string{
		"[mcp_servers.a]\ncommand = secret":              "not valid TOML at line 2",
		"[mcp_servers.a]\n[mcp_servers.a]":               "not valid TOML at line 2",
		"model = 'secret'":                               "no MCP servers",
		strings.Repeat("a.", 100_000) + "a = 1":          "levels deep",
		"mcpServers:\n  - name: secret":                  "not JSON, TOML or",
		`claude mcp add a -e K="secret -- x`:             "line 1 is not complete",
		`claude mcp add a -- x --key <secret>`:           "<placeholder>",
		`claude mcp add a -e K=<secret> -- x`:            "<placeholder>",
		`claude mcp add a -e K=$(cat secret) -- x`:       "only a shell",
		`claude mcp add a --key=secret -- x`:             "“--key” is unknown",
		`claude mcp add -t ws a ws://secret`:             "“-t” is unknown, or has a wrong value",
		`claude mcp add a`:                               "a command or an address",
		`claude mcp add-json a '{"command": secret}'`:    "not valid JSON",
		`{"a": {"command": "claude mcp add b -- secret"`: "not valid JSON",
	} {
		entries, err := mcpconfig.Parse(text)
		if err == nil {
			err = entries[0].Err
		}
		if err == nil || !strings.Contains(err.Error(), why) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%.60q gives %v, want %q", text, err, why)
		}
	}
}

func TestEverySettingIsHonouredOrNamed(t *testing.T) {
	for settings, want := range map[string]string{
		`"includeTools": ["a", "b"], "excludeTools": ["b"]`: "[a b] [b] []",
		`"enabled_tools": ["a"], "disabled_tools": ["b"]`:   "[a] [b] []",
		`"disabledTools": ["b"], "autoApprove": [ ]`:        "[] [b] []",
		`"includeTools": []`:                                "[] [*] []",
		`"tools": ["*"], "trust": false`:                    "[] [] []",
		`"tools": ["a"]`:                                    "[a] [] []",
		`"timeout": 5, "tools": {"a": 1}, "headers": {"A": 1}`: "[] [] " +
			"[These settings have no effect here: timeout, tools, headers.]",
	} {
		entries, err := mcpconfig.Parse(`{"it": {"command": "x", ` + settings + `}}`)
		if err != nil || entries[0].Err != nil {
			t.Fatal(settings, err, entries)
		}
		if got := fmt.Sprint(entries[0].IncludeTools, entries[0].ExcludeTools, entries[0].Notes); got != want {
			t.Errorf("%s gives %s, want %s", settings, got, want)
		}
	}
	want := local("it", "x")
	want.ExcludeTools = []string{"a,b", "c"}
	want.Notes = []string{"These settings have no effect here: --trust, --timeout."}
	expectEntries(t, `gemini mcp add --trust it x --timeout 5 --exclude-tools a,b c`, want)

	off := local("b", "y")
	off.Disabled = true
	for _, list := range []string{`"excluded": ["b"]`, `"allowed": ["a"]`} {
		expectEntries(t, `{"mcp": {`+list+`}, "mcpServers": {"a": {"command": "x"}, "b": {"command": "y"}}}`,
			local("a", "x"), off)
	}
}

func TestTheServersOfClaudesProjectsComeSwitchedOff(t *testing.T) {
	ofProject := func(name, command, folder string) mcpconfig.Entry {
		entry := local(name, command)
		entry.Folder, entry.Disabled = folder, true
		entry.Notes = []string{"It was only for the project " + folder +
			", so it is off. Switch it on to offer it to your Bots."}
		return entry
	}
	expectEntries(t, `{"projects": {
		"/a/shop": {"mcpServers": {"db": {"command": "./shop"}, "docs": {"command": "docs"}}},
		"/a/blog": {"mcpServers": {"db": {"command": "./blog"}}, "disabledMcpServers": ["db"]},
		"/a/none": {"mcpServers": {}}, "/a/old": {}},
		"mcpServers": {"docs": {"command": "docs"}}}`,
		local("docs", "docs"), ofProject("db", "./shop", "/a/shop"), ofProject("db (blog)", "./blog", "/a/blog"))
}
