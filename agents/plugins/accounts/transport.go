package accounts

import (
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"omacrew/agents/plugins/accounts/oauth"
	"omacrew/resources/i18n"
)

// Authorizing adds an account's token to requests, and refreshes it when it has expired or is refused. If that fails
// for good, it raises a Request and returns an error that matches [ErrSignedOut].
func (k *Keeper) Authorizing(account string, next http.RoundTripper) http.RoundTripper {
	id, _ := strconv.ParseInt(account, 10, 64) // anything else is no account's
	return authorizing{k, id, next}
}

type authorizing struct {
	keeper  *Keeper
	account int64
	next    http.RoundTripper
}

// RoundTrip hands on a 401 to a token that is brand new: the provider still knows the account, so the fault is that
// one service's.
func (a authorizing) RoundTrip(request *http.Request) (*http.Response, error) {
	signed, used, err := a.sign(request, nil)
	if err != nil {
		if request.Body != nil {
			request.Body.Close()
		}
		return nil, err
	}
	response, err := a.next.RoundTrip(signed)
	if err != nil || response.StatusCode != http.StatusUnauthorized {
		return response, err
	}
	signed, _, err = a.sign(request, used)
	if err == nil && request.Body != nil && request.Body != http.NoBody {
		if request.GetBody == nil {
			return response, nil
		}
		signed.Body, err = request.GetBody()
	}
	response.Body.Close()
	if err != nil {
		return nil, err
	}
	return a.next.RoundTrip(signed)
}

func (a authorizing) sign(request *http.Request, refused *credentials) (*http.Request, *credentials, error) {
	if err := oauth.Secure(request.URL); err != nil {
		return nil, nil, err
	}
	h, err := a.keeper.byID(a.account)
	if err != nil {
		return nil, nil, err
	}
	if h.SignedOut {
		return nil, nil, signedOut(h.Account)
	}
	c, err := a.keeper.usable(request.Context(), h, refused)
	if err != nil {
		return nil, nil, err
	}
	if c.Origin != "" && c.Origin != origin(request.URL) {
		return nil, nil, signedOutError(i18n.Sprintf("The sign-in was for %s, so the account is signed out.", c.Origin))
	}
	request = request.Clone(request.Context())
	request.Header.Set("Authorization", "Bearer "+c.Access)
	return request, c, nil
}

func origin(address *url.URL) string { return strings.ToLower(address.Scheme + "://" + address.Host) }
