package passwords

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"omacrew/agents/grant"
	"omacrew/agents/grant/granttest"
	"omacrew/agents/plugins/secrets"
	"omacrew/build-aux/testbed"
	"omacrew/store"
	"omacrew/store/bus"
)

func TestMain(m *testing.M) { testbed.Main(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

type rig struct {
	*Service
	t        *testing.T
	browser  ForBrowser
	file     string
	ada, bob string
}

// newRig has Ada's password for a shop, and Bob, who has none.
func newRig(t *testing.T) rig {
	dir := testbed.Dir(t)
	database, file := must(store.Open(dir)), filepath.Join(dir, "secrets.json")
	t.Cleanup(func() { database.Close() })
	r := rig{Service: &Service{Store: database, Vault: secrets.New(file), Bus: &bus.Bus{}}, t: t, file: file}
	r.browser = ForBrowser{Store: &database.Reader, Vault: r.Vault}
	r.ada = must(database.CreateBot(store.Bot{Name: "Ada"})).ID
	r.bob = must(database.CreateBot(store.Bot{Name: "Bob"})).ID
	first := Change{User: new(" ada "), Secret: new(" first "), Bots: &[]string{"ada", "ADA"}}
	must(r.Add(t.Context(), granttest.Person, "Shop.example/login", first))
	return r
}

func (r rig) expectError(err error, part string) {
	r.t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		r.t.Errorf("got %v, want %q", err, part)
	}
}

func (r rig) kept() string { return string(must(os.ReadFile(r.file))) }

func TestASiteBecomesTheOriginOfItsPages(t *testing.T) {
	for site, want := range map[string]string{
		" Example.ORG\n":                    "https://example.org",
		"HTTPS://example.org:443/in?a=b#c":  "https://example.org",
		"example.org:8443":                  "https://example.org:8443",
		"http://example.org:443":            "http://example.org:443",
		"http://192.168.1.1:080/":           "http://192.168.1.1",
		"http://[0:0:0:0:0:0:0:1]:3000":     "http://[::1]:3000",
		"Bücher.example":                    "https://xn--bcher-kva.example",
		"my_app.localhost":                  "https://my_app.localhost",
		"":                                  "",
		"my bank":                           "",
		"*.example.org":                     "",
		"ada@example.org":                   "",
		"https://bank.example@evil.example": "",
		"file:///etc/passwd":                "",
		"example.org:99999":                 "",
	} {
		if got, err := originOf(site); got != want || (err == nil) != (want != "") {
			t.Errorf("%q gave %q and %v, want %q", site, got, err, want)
		}
	}
}

func TestOnlyAChosenBotGetsAPassword(t *testing.T) {
	r := newRig(t)
	got := must(r.browser.Get(t.Context(), r.ada, "SHOP.example"))
	if got.Value != " first " || got.User != "ada" || got.Origin != "https://shop.example" {
		t.Errorf("Ada got %+v", got)
	}
	_, err := r.browser.Get(t.Context(), r.ada, "Bank")
	r.expectError(err, `only "shop.example" for https://shop.example`)
	_, err = r.browser.Get(t.Context(), r.bob, "shop.example")
	r.expectError(err, "has stored no password for you")

	must(r.Edit(t.Context(), granttest.Person, "shop.example", Change{Bots: &[]string{"Bob"}}))
	if adas, bobs := must(r.browser.For(r.ada)), must(r.browser.For(r.bob)); len(adas) != 0 || len(bobs) != 1 {
		t.Errorf("Ada has %v and Bob %v", adas, bobs)
	}
}

func TestTheDatabaseCannotSendAPasswordElsewhere(t *testing.T) {
	r := newRig(t)
	password := must(r.Store.Password("shop.example"))
	password.Origin = "https://other.example"
	if err := r.Store.PutPassword(&password); err != nil {
		t.Fatal(err)
	}
	if got := must(r.browser.Get(t.Context(), r.ada, password.Name)).Origin; got != "https://shop.example" {
		t.Errorf("it is for %s", got)
	}
}

func TestAnyoneMayTakeAPasswordAwayAndOnlyThePersonGiveOne(t *testing.T) {
	r, nobody := newRig(t), grant.Actor{}
	for _, change := range []Change{{Bots: &[]string{"Ada", "Bob"}}, {Secret: new("second")}} {
		_, err := r.Edit(t.Context(), nobody, "shop.example", change)
		r.expectError(err, "Only the person")
	}
	if entry := must(r.Edit(t.Context(), nobody, "shop.example", Change{Bots: &[]string{}})); len(entry.Bots) != 0 {
		t.Errorf("got %+v", entry)
	}
}

func TestNoPasswordStaysBehindInTheVault(t *testing.T) {
	r := newRig(t)
	for part, change := range map[string]Change{
		"already":        {Secret: new("refused")},
		"is empty":       {Name: new("Other")},
		"one line":       {Name: new("Other"), Secret: new("refused\nuser: ada")},
		"at most 300":    {Name: new(strings.Repeat("n", 301)), Secret: new("refused")},
		"no Bot named “": {Name: new("Other"), Secret: new("refused"), Bots: &[]string{"Eve"}},
	} {
		_, err := r.Add(t.Context(), granttest.Person, "shop.example", change)
		r.expectError(err, part)
	}
	must(r.Edit(t.Context(), granttest.Person, "shop.example", Change{Name: new("Shop"), Secret: new("second")}))
	if kept := r.kept(); strings.Count(kept, "password-") != 1 || !strings.Contains(kept, "second") {
		t.Errorf("the vault has %s", kept)
	}
	if err := r.Remove(t.Context(), "shop"); err != nil || r.kept() != "{}" || len(must(r.List())) != 0 {
		t.Errorf("removing gave %v and left %s", err, r.kept())
	}
}
