package client

// The verbs for the passwords of sites. None returns a password.
const (
	ListPasswords  Verb[None, []Password]       = "password.list"
	AddPassword    Verb[PasswordEdit, Password] = "password.add"
	EditPassword   Verb[PasswordEdit, Password] = "password.edit"
	RemovePassword Verb[PasswordRef, None]      = "password.remove"
)

// PasswordRef names a stored password.
type PasswordRef struct {
	Password string `json:"password,omitempty"`
}

// PasswordEdit has a Site for a new password, and otherwise names the one to change. What is nil stays as it is.
type PasswordEdit struct {
	PasswordRef
	Site   string    `json:"site,omitempty"`
	Name   *string   `json:"name,omitempty"`
	User   *string   `json:"user,omitempty"`
	Secret *string   `json:"secret,omitempty"`
	Bots   *[]string `json:"bots,omitempty"`
}

// Password has the names of the Bots that may have it filled in.
type Password struct {
	Name string   `json:"name"`
	Site string   `json:"site"`
	User string   `json:"user"`
	Bots []string `json:"bots"`
}
