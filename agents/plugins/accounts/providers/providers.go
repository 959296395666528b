// Package providers is the table of outside services, and of how to sign in to each.
package providers

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"
)

// Way is a means of signing in.
type Way string

// The Ways.
const (
	// Automatic finds the authorization server by MCP discovery, and registers a client there.
	Automatic Way = "automatic"
	OwnClient Way = "client"
	Token     Way = "token"
)

// Provider is a company with one consent for all its services.
type Provider struct {
	ID, Name string
	Services []Service
	// Registers means that the MCP server of its first service offers dynamic registration to anyone.
	Registers bool
	// Client and Token guide the person to a client of their own and to a token. One without steps is not offered.
	Client, Token Guide

	// The rest is for the person's own client. Without Authorize, the endpoints are discovered.
	Authorize, Exchange string
	// Redirect is the address to register. Its port is fixed, as most providers compare it exactly.
	Redirect string
	// Scopes are asked for beside those of the services.
	Scopes []string
	// Extra goes into the address of the consent page, and Resource into every request for a token too.
	Extra                             url.Values
	Resource                          string
	CommaScopes, NoPKCE, JSONExchange bool
	Who                               Who
	Revoke                            Revoke
}

// Revoke says where and how the tokens of the person's own client are revoked. Without a URL they cannot be.
type Revoke struct {
	URL  string
	Form RevokeForm
}

// RevokeForm is the kind of request that revokes a token.
type RevokeForm int

// The RevokeForms. StandardForm is that of RFC 7009, and BearerForm a bare POST that carries the access token.
const (
	StandardForm RevokeForm = iota
	BearerForm
	GitHubForm
	MiroForm
)

// Guide is what to do on a provider's site, beginning at Address.
type Guide struct {
	Address string
	Steps   []string
}

// Service has an MCP endpoint, a REST API or both.
type Service struct {
	ID, Name, Summary, Icon string
	Scopes                  []string
	MCP                     string
	REST                    API
}

// API is the part of a REST API that a service may use. Base has no path, and Notes are for the model.
type API struct {
	Base     string
	Prefixes []string
	Notes    string
}

// Who says how to learn whose account it is: from URL, by a POST of Body if there is one, or else from the reply that
// brought the token. ID and Name are dotted paths into the JSON.
type Who struct {
	URL, Body string
	ID, Name  []string
}

// Read gives an identity only if all its parts are there.
func (w Who) Read(reply []byte) (identity, name string) {
	found := func(paths []string) (values []string) {
		for _, path := range paths {
			if value := lookUp(reply, path); value != "" {
				values = append(values, value)
			}
		}
		return values
	}
	if parts := found(w.ID); len(parts) == len(w.ID) {
		identity = strings.Join(parts, "/")
	}
	return identity, strings.Join(found(w.Name), ", ")
}

func lookUp(value json.RawMessage, path string) string {
	for key := range strings.SplitSeq(path, ".") {
		var object map[string]json.RawMessage
		_ = json.Unmarshal(value, &object) // anything else has no such key
		value = object[key]
	}
	var text string
	var number json.Number
	if json.Unmarshal(value, &text) != nil && json.Unmarshal(value, &number) == nil {
		return number.String()
	}
	return text
}

// Ways lists those that the provider takes, the easiest first.
func (p Provider) Ways() (ways []Way) {
	if p.Registers {
		ways = append(ways, Automatic)
	}
	if len(p.Client.Steps) > 0 {
		ways = append(ways, OwnClient)
	}
	if len(p.Token.Steps) > 0 {
		ways = append(ways, Token)
	}
	return ways
}

// Chosen returns the services with those ids, in the table's order.
func (p Provider) Chosen(ids []string) []Service {
	return slices.DeleteFunc(slices.Clone(p.Services), func(s Service) bool { return !slices.Contains(ids, s.ID) })
}

// Scope is what one consent to those services asks for.
func (p Provider) Scope(ids []string) string {
	scopes := slices.Clone(p.Scopes)
	for _, service := range p.Chosen(ids) {
		scopes = append(scopes, service.Scopes...)
	}
	if p.CommaScopes {
		return strings.Join(scopes, ",")
	}
	return strings.Join(scopes, " ")
}
