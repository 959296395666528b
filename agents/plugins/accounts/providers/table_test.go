package providers

import (
	"slices"
	"strings"
	"testing"

	"omacrew/build-aux/testbed"
)

func TestMain(m *testing.M) { testbed.Main(m) }

func TestTableIsWhole(t *testing.T) {
	ids := map[string]bool{}
	for _, p := range Table() {
		addresses := []string{p.Authorize, p.Exchange, p.Revoke.URL, p.Who.URL, p.Client.Address, p.Token.Address}
		for _, s := range p.Services {
			ids[s.ID], addresses = true, append(addresses, s.MCP, s.REST.Base)
			if s.MCP == "" && (p.Registers || len(s.REST.Prefixes) == 0) || len(s.ID+"_1000000_request") > 50 {
				t.Errorf("%s cannot be offered", s.ID)
			}
		}
		if slices.ContainsFunc(
			addresses,
			func(a string) bool { return a != "" && !strings.HasPrefix(a, "https://") },
		) ||
			len(p.Ways()) == 0 {
			t.Errorf("%s has no way in, or an address without https", p.ID)
		}
		if slices.Contains(p.Ways(), OwnClient) &&
			(p.Redirect == "" || p.Exchange == "" || !strings.Contains(strings.Join(p.Client.Steps, " "), p.Redirect)) {
			t.Errorf("the steps of %s lack its redirect address", p.ID)
		}
	}
	if len(Table()) != 10 || len(ids) != 14 {
		t.Errorf("got %d providers and %d services", len(Table()), len(ids))
	}
}

func TestWho(t *testing.T) {
	who := Who{ID: []string{"id", "team.id"}, Name: []string{"name", "team.name"}}
	for reply, want := range map[string][2]string{
		`{"id":9007199254740993,"name":"Ada","team":{"id":"t","name":"Core"}}`: {"9007199254740993/t", "Ada, Core"},
		`{"id":1,"name":"Ada","team":null}`:                                    {"", "Ada"},
		`<html>`:                                                               {},
	} {
		if identity, name := who.Read([]byte(reply)); [2]string{identity, name} != want {
			t.Errorf("%s gives %q and %q", reply, identity, name)
		}
	}
}
