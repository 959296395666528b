package accounts

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"omacrew/agents/plugins/accounts/providers"
	"omacrew/agents/plugins/accounts/rest"
)

// Connected is one service of one account.
type Connected struct {
	Account Account
	Service providers.Service
}

// Key stands for it in a Bot's choice.
func (c Connected) Key() string { return c.Account.KeyOf(c.Service.ID) }

// Name tells it from the same service of another account.
func (c Connected) Name() string { return fmt.Sprint(c.Service.Name, " ", c.Account.ID) }

// KeyOf stays the same for as long as the account has that service, and is another if the service comes back.
func (a Account) KeyOf(service string) string {
	key := fmt.Sprintf("account_%d_%s", a.ID, service)
	if removals := a.Removals[service]; removals > 0 {
		return fmt.Sprintf("%s_%d", key, removals)
	}
	return key
}

// Connected lists the services of all accounts. It never waits.
func (k *Keeper) Connected() (all []Connected) {
	for _, account := range k.Accounts() {
		for _, service := range k.providerOf(account).Chosen(account.Services) {
			all = append(all, Connected{account, service})
		}
	}
	return all
}

// Endpoint is the MCP server of a service, for one account.
type Endpoint struct {
	// ID is the key of the service. Name begins the names of its tools.
	ID, Name, URL string
	// Description tells the model which account it is.
	Description string
	Account     string
}

// Endpoints never waits.
func (k *Keeper) Endpoints() (endpoints []Endpoint) {
	for _, c := range k.Connected() {
		if c.Service.MCP != "" {
			endpoints = append(endpoints, Endpoint{
				ID:          c.Key(),
				Name:        c.Name(),
				URL:         c.Service.MCP,
				Description: whose(c.Account, c.Service),
				Account:     c.Account.key(),
			})
		}
	}
	return endpoints
}

// Tool is the request tool of a REST service.
type Tool struct {
	*mcp.Tool
	Call mcp.ToolHandler
	// Key is that of the service.
	Key string
}

// Tools never waits.
func (k *Keeper) Tools() (tools []Tool) {
	for _, c := range k.Connected() {
		account, service := c.Account, c.Service
		if service.REST.Base == "" {
			continue
		}
		caller := rest.Caller{
			API: service.REST, Authorized: k.Authorizing(account.key(), k.web), Bare: k.web,
			Hide: func(text string) string { return k.Hide(account.key(), text) },
		}
		tools = append(tools, Tool{Key: c.Key(), Call: caller.Call, Tool: &mcp.Tool{
			Name:        fmt.Sprintf("%s_%d_request", strings.ReplaceAll(service.ID, "-", "_"), account.ID),
			Description: whose(account, service) + " " + rest.Describe(service.REST),
			InputSchema: json.RawMessage(rest.Schema),
			// One tool reads, sends and deletes.
			Annotations: &mcp.ToolAnnotations{DestructiveHint: new(true), OpenWorldHint: new(true)},
		}})
	}
	return tools
}

func whose(account Account, service providers.Service) string {
	if account.Name == "" {
		return fmt.Sprintf("%s, account %d.", service.Name, account.ID)
	}
	return fmt.Sprintf("%s, account %q.", service.Name, account.Name)
}
