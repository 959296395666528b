package secrets_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/godbus/dbus/v5"

	"omacrew/agents/plugins/secrets"
	"omacrew/build-aux/testbed"
	"omacrew/computer/host/hosttest"
)

func TestMain(m *testing.M) { testbed.Main(m) }

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestSecretsGoToAPrivateFileUntilThereIsAKeyring(t *testing.T) {
	testbed.Require(t, "gnome-keyring-daemon", "secret-tool")
	host, ctx := hosttest.NewHost(t), t.Context()
	file := filepath.Join(host.Home, "secrets.json")
	vault := secrets.New(file)
	expect := func(key, want string) {
		t.Helper()
		if got, err := secrets.Get[string](ctx, vault, key); got != want || (err != nil) != (want == "") {
			t.Errorf("%s is %q, %v", key, got, err)
		}
	}
	check(t, secrets.Put(ctx, vault, "old", "swordfish"))
	check(t, secrets.Put(ctx, vault, "moved", "first"))
	if info, err := os.Stat(file); err != nil || info.Mode() != 0o600 || !strings.Contains(vault.Where(ctx), file) {
		t.Errorf("got %v, %v and %q", info, err, vault.Where(ctx))
	}

	t.Setenv("DBUS_SESSION_BUS_ADDRESS", host.Bus())
	bus, err := dbus.SessionBus() // which the keyring's library shares
	check(t, err)
	defer bus.Close()
	appeared := make(chan *dbus.Signal, 8)
	check(
		t,
		bus.AddMatchSignal(dbus.WithMatchMember("NameOwnerChanged"), dbus.WithMatchArg(0, "org.freedesktop.secrets")),
	)
	bus.Signal(appeared)
	host.Start("sh", "-c", "printf password | gnome-keyring-daemon --foreground --unlock --components=secrets")
	for !vault.InKeyring(ctx) {
		testbed.Receive(t, appeared, "the keyring")
	}
	bus.RemoveSignal(appeared)

	check(t, secrets.Put(ctx, vault, "moved", "hunter2"))
	expect("old", "swordfish")
	expect("moved", "hunter2")
	lookup := exec.Command("secret-tool", "lookup", "service", "Omacrew", "username", "moved")
	inKeyring, _ := lookup.Output()
	inFile, _ := os.ReadFile(file)
	if string(inKeyring) != `"hunter2"` || string(inFile) != `{"old":"swordfish"}` ||
		!strings.Contains(vault.Where(ctx), "your keyring") {
		t.Errorf("the keyring has %s, and the file %s", inKeyring, inFile)
	}
	for _, key := range []string{"old", "moved", "never"} {
		check(t, vault.Delete(ctx, key))
		expect(key, "")
	}
}

func TestADamagedFileIsNotOverwritten(t *testing.T) {
	file := filepath.Join(t.TempDir(), "secrets.json")
	hosttest.WriteFile(t, file, `{"old": "swordfish"`)
	err := secrets.Put(t.Context(), secrets.New(file), "new", "x")
	if err == nil || !strings.Contains(err.Error(), "is damaged") {
		t.Errorf("got %v", err)
	}
}

func TestAValueIsHiddenHoweverItIsSpelt(t *testing.T) {
	got := secrets.Hider("", `p"w/d`, `p"w/d+more`).Replace(`p"w/d+more {"a":"p\"w/d"} ?p=p%22w%2Fd`)
	if got != `•••• {"a":"••••"} ?p=••••` {
		t.Errorf("got %s", got)
	}
	if got := secrets.Hider(`a"& b`).Replace(`a\"& b, a\"\u0026 b, a%22&%20b`); got != `••••, ••••, ••••` {
		t.Errorf("got %s", got)
	}
}

func TestASecretIsHiddenAsBrowsersSpellIt(t *testing.T) {
	if got := secrets.Hider("p@ss *!~").Replace("p%40ss+*%21%7E p%40ss%20*!~"); got != "•••• ••••" {
		t.Errorf("got %q", got)
	}
}
