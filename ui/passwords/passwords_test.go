package passwords

import (
	"path/filepath"
	"strings"
	"testing"

	"omacrew/agents/passwords"
	"omacrew/agents/plugins/secrets"
	"omacrew/build-aux/testbed"
	"omacrew/store"
	"omacrew/store/bus"
	"omacrew/ui/panetest"
)

func TestMain(m *testing.M) { testbed.Main(m) }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestTheFormStoresAPasswordAndAnEditKeepsIt(t *testing.T) {
	r, dir := panetest.Start(t).NewRig(t), testbed.Dir(t)
	database, vault := must(store.Open(dir)), secrets.New(filepath.Join(dir, "secrets.json"))
	defer database.Close()
	service := &passwords.Service{Store: database, Vault: vault, Bus: &bus.Bus{}}
	ada := must(database.CreateBot(store.Bot{Name: "Ada <&>"}))
	var f *form
	save := func(edited *passwords.Entry, fill func()) (problem string) {
		r.Do(func() {
			f = newForm(r.Views, Services{Store: database, Passwords: service}, must(database.BotSummaries()), edited)
			fill()
			f.save()
		})
		r.Await("the answer", f.Save.Sensitive)
		r.Do(func() { problem = f.Problem.ObjectProperty("title").(string) })
		return problem
	}

	if problem := save(nil, func() { f.Site.SetText("shop.example") }); !strings.Contains(problem, "is empty") {
		t.Errorf("without a password it says %q", problem)
	}
	save(nil, func() {
		f.Site.SetText("shop.example")
		f.Secret.SetText("first")
	})
	entry := must(service.List())[0]
	if got := summary(entry); got != "No Bot has it" {
		t.Errorf("the row says %q", got)
	}

	save(&entry, func() {
		f.Name.SetText("Shop")
		f.User.SetText("ada")
		f.bots[0].Row.SetActive(true)
	})
	if got := summary(must(service.List())[0]); got != "shop.example · ada · Ada <&>" {
		t.Errorf("the row says %q", got)
	}
	browser := passwords.ForBrowser{Store: &database.Reader, Vault: vault}
	if got := must(browser.Get(t.Context(), ada.ID, "Shop")).Value; got != "first" {
		t.Errorf("the password is %q", got)
	}
}
