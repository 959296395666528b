package oauth

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/auth"
	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"omacrew/resources/i18n"
)

// led keeps the requests that a server's metadata causes to addresses that it may lead to.
type led struct {
	from *url.URL
	next http.RoundTripper
}

func (l led) RoundTrip(request *http.Request) (*http.Response, error) {
	if err := MayLead(l.from, request.URL); err != nil {
		return nil, err
	}
	return l.next.RoundTrip(request)
}

// Discover finds where to sign in to an MCP server. The Flow's client has no ID yet.
func Discover(ctx context.Context, web http.RoundTripper, address string) (Flow, error) {
	server, err := url.Parse(address)
	if err != nil {
		return Flow{}, Bare(err)
	}
	web = led{server, web}
	challenge, err := challengeOf(ctx, web, address)
	if err != nil {
		return Flow{}, err
	}
	resource, err := resourceOf(ctx, web, server, challenge["resource_metadata"])
	if err != nil {
		return Flow{}, err
	}
	found, err := auth.GetAuthServerMetadata(
		ctx, strings.TrimSuffix(resource.AuthorizationServers[0], "/"), &http.Client{Transport: web, Timeout: timeout},
	)
	switch {
	case err != nil:
		return Flow{}, i18n.Errorf("The sign-in of %s cannot be used: %s", server.Host, Line(err.Error()))
	case found == nil:
		return Flow{}, i18n.Errorf("%s offers no sign-in. If it needs one, paste a token.", server.Host)
	case !slices.Contains(found.CodeChallengeMethodsSupported, "S256"):
		return Flow{}, i18n.Errorf("The sign-in of %s lacks PKCE with S256. Paste a token instead.", server.Host)
	}
	for _, endpoint := range []string{found.AuthorizationEndpoint, found.TokenEndpoint,
		cmp.Or(found.RegistrationEndpoint, found.TokenEndpoint)} {
		parsed, err := url.Parse(endpoint)
		if err == nil {
			err = MayLead(server, parsed)
		}
		if err != nil {
			return Flow{}, Bare(err)
		}
	}
	scopes := strings.Fields(cmp.Or(challenge["scope"], strings.Join(resource.ScopesSupported, " ")))
	// Alone, it would take the place of the server's default scopes.
	if len(scopes) > 0 && slices.Contains(found.ScopesSupported, "offline_access") &&
		!slices.Contains(scopes, "offline_access") {
		scopes = append(scopes, "offline_access")
	}
	return Flow{
		Client: Client{
			TokenURL: found.TokenEndpoint, Resource: resource.Resource,
			RevokeURL: usableOrNone(server, found.RevocationEndpoint),
			Basic:     !slices.Contains(found.TokenEndpointAuthMethodsSupported, "client_secret_post"),
		},
		Authorize: found.AuthorizationEndpoint, Scope: strings.Join(scopes, " "), found: found,
	}, nil
}

// usableOrNone is for an address that a sign-in can do without.
func usableOrNone(server *url.URL, address string) string {
	parsed, err := url.Parse(address)
	if err != nil || MayLead(server, parsed) != nil {
		return ""
	}
	return address
}

// challengeOf returns the parameters with which a server turns away a stranger, if it does.
func challengeOf(ctx context.Context, web http.RoundTripper, address string) (map[string]string, error) {
	var reply Reply
	for _, body := range []string{`{"jsonrpc":"2.0","id":1,"method":"ping"}`, ""} { // a legacy server takes only GET
		var err error
		reply, err = Send(
			ctx,
			web,
			address,
			http.Header{"Content-Type": {"application/json"}, "Accept": {"text/event-stream"}},
			body,
		)
		if err != nil {
			return nil, err
		}
		if reply.Status == http.StatusUnauthorized {
			break
		}
	}
	// The well-known addresses remain.
	challenges, _ := oauthex.ParseWWWAuthenticate(reply.Header.Values("WWW-Authenticate"))
	for _, challenge := range challenges {
		if challenge.Scheme == "bearer" {
			return challenge.Params, nil
		}
	}
	return nil, nil
}

// resourceOf takes a resource that is a parent of the server's address, as Asana's is and the SDK does not. A server
// without metadata is its own authorization server.
func resourceOf(
	ctx context.Context,
	web http.RoundTripper,
	server *url.URL,
	named string,
) (oauthex.ProtectedResourceMetadata, error) {
	origin := server.Scheme + "://" + server.Host
	path := strings.TrimSuffix(server.EscapedPath(), "/")
	wellKnown := origin + "/.well-known/oauth-protected-resource"
	for _, address := range slices.Compact([]string{cmp.Or(named, wellKnown+path), wellKnown + path, wellKnown}) {
		var resource oauthex.ProtectedResourceMetadata
		reply, err := Send(ctx, web, address, http.Header{}, "")
		if err != nil {
			return resource, err
		}
		if reply.Status != http.StatusOK || json.Unmarshal(reply.Body, &resource) != nil ||
			len(resource.AuthorizationServers) == 0 {
			continue
		}
		claimed, err := url.Parse(resource.Resource)
		if err != nil || !strings.EqualFold(claimed.Scheme+"://"+claimed.Host, origin) ||
			!strings.HasPrefix(path+"/", strings.TrimSuffix(claimed.EscapedPath(), "/")+"/") {
			return resource, i18n.Errorf("%s asks for a token that is meant for another server.", server.Host)
		}
		return resource, nil
	}
	return oauthex.ProtectedResourceMetadata{Resource: origin + path, AuthorizationServers: []string{origin}}, nil
}

// register gets a client for one redirect address. Each sign-in has its own, so none can have lapsed.
func (f *Flow) register(ctx context.Context, web http.RoundTripper, redirect string) error {
	if f.found == nil || f.found.RegistrationEndpoint == "" {
		return i18n.Errorf(
			"The server does not register clients by itself. Use a client of your own, or paste a token.",
		)
	}
	method := "none"
	if methods := f.found.TokenEndpointAuthMethodsSupported; len(methods) > 0 && !slices.Contains(methods, method) {
		method = "client_secret_post"
		if f.Basic {
			method = "client_secret_basic"
		}
	}
	client, err := oauthex.RegisterClient(ctx, f.found.RegistrationEndpoint, &oauthex.ClientRegistrationMetadata{
		ClientName:              "Omacrew",
		ApplicationType:         "native",
		RedirectURIs:            []string{redirect},
		TokenEndpointAuthMethod: method,
		Scope:                   f.Scope,
		GrantTypes:              []string{"authorization_code", "refresh_token"},
		ResponseTypes:           []string{"code"},
	}, &http.Client{Transport: web, Timeout: timeout, CheckRedirect: func(*http.Request, []*http.Request) error {
		return http.ErrUseLastResponse
	}})
	if refusal, ok := errors.AsType[*oauthex.ClientRegistrationError](err); ok {
		return i18n.Errorf(
			"The server would not register Omacrew (%s). Use a client of your own, or paste a token.",
			Line(cmp.Or(refusal.ErrorDescription, refusal.ErrorCode)),
		)
	}
	if err != nil { // which may quote a reply with a secret
		return i18n.Errorf(
			"Omacrew could not register with the server. Try again, use a client of your own, or paste a token.",
		)
	}
	f.ID, f.Secret = client.ClientID, client.ClientSecret
	if given := client.TokenEndpointAuthMethod; strings.HasPrefix(given, "client_secret_") {
		f.Basic = given == "client_secret_basic"
	}
	return nil
}
