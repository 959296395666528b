package client

// The verbs for connected accounts. One is named by its number, or by a name that fits no other.
const (
	ListServices Verb[None, []Service] = "account.services"
	ListAccounts Verb[None, []Account] = "account.list"
	// SignIn writes a line with the address of each consent page to Stdout, and waits for the person.
	SignIn        Verb[AccountSignIn, Account] = "account.sign-in"
	RemoveAccount Verb[AccountRef, Revocation] = "account.remove"
)

// AccountRef names an account, and some services.
type AccountRef struct {
	Account  string   `json:"account,omitempty"`
	Services []string `json:"services,omitempty"`
}

// AccountSignIn is for a new account unless it names one. Server is an MCP server of the person's.
type AccountSignIn struct {
	AccountRef
	Server       string `json:"server,omitempty"`
	Name         string `json:"name,omitempty"`
	Automatic    bool   `json:"automatic,omitempty"`
	ClientID     string `json:"client_id,omitempty"`
	ClientSecret string `json:"client_secret,omitempty"`
	Token        string `json:"token,omitempty"`
	NoBrowser    bool   `json:"no_browser,omitempty"`
}

// Account is a sign-in at a provider, or at an MCP server.
type Account struct {
	ID   int64  `json:"id"`
	Name string `json:"name"`
	// Place is the name of the provider or of the server, and Server the id of the latter.
	Place    string   `json:"place"`
	Server   string   `json:"server,omitempty"`
	Services []string `json:"services"`
	// Way is automatic, client or token, and State connected or signed_out.
	Way   string `json:"way"`
	State string `json:"state"`
}

// Revocation is what became, at its provider, of a sign-in that was removed. It is zero if none was.
type Revocation struct {
	Revoked bool `json:"revoked"`
	// Notice says why it was not revoked, and what to do.
	Notice string `json:"notice,omitempty"`
}

// Service is one that can be connected.
type Service struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	Provider string `json:"provider"`
	Summary  string `json:"summary"`
	// Ways are those of an [Account], the easiest first. Client and Token are guides to two of them.
	Ways   []string `json:"ways"`
	Client Guide    `json:"client,omitzero"`
	Token  Guide    `json:"token,omitzero"`
}

// Guide is what to do on a provider's site.
type Guide struct {
	Address string   `json:"address"`
	Steps   []string `json:"steps"`
}
