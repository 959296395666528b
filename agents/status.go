package agents

// Status is the result of a probe. It is stored between runs of the app, so a field can be added but not renamed.
type Status struct {
	Readiness Readiness `json:"readiness"`
	Version   string    `json:"version,omitempty"`
	// Program is the path of what was found.
	Program string `json:"program,omitempty"`
	// Details holds the program's own words when it is [Broken] or [SignedOut].
	Details string `json:"details,omitempty"`
	// HowToGet is a sentence on installing the Agent by hand.
	HowToGet string `json:"how_to_get,omitempty"`
	// InstallMB is about how much an [Installer] puts on the disk.
	InstallMB int `json:"install_mb,omitempty"`
	// SignIn is the command that lets the person sign in from a terminal, if there is one. HowToSignIn is a
	// sentence on what to do there, or instead.
	SignIn      []string `json:"sign_in,omitempty"`
	HowToSignIn string   `json:"how_to_sign_in,omitempty"`
	// Tested is the version of the real program that passes the conformance suite. Without one, the Agent is
	// unverified.
	Tested string `json:"tested,omitempty"`

	Capabilities Capabilities `json:"capabilities"`
	// Selectors are those of a new Native Session, as far as they can be known without signing in.
	Selectors []Selector `json:"selectors,omitempty"`
}

// Readiness says what stands between an Agent and its first Turn.
type Readiness string

// The kinds of Readiness.
const (
	Ready        Readiness = "ready"
	NotInstalled Readiness = "not_installed"
	// NoAdapter means that the Agent is there, but not the program that speaks ACP for it.
	NoAdapter Readiness = "no_adapter"
	SignedOut Readiness = "signed_out"
	NoModel   Readiness = "no_model"
	Broken    Readiness = "broken"
)

// Capabilities lists what an Agent can do. What it cannot do is not imitated.
type Capabilities struct {
	// Steering means that a running Turn can take further Messages.
	Steering bool `json:"steering"`
	// Pictures means that a Prompt can carry pictures.
	Pictures bool `json:"pictures"`
	// Resume means that a later process can take up a Native Session.
	Resume bool `json:"resume"`
	// Compact means that it obeys [CompactCommand].
	Compact bool `json:"compact"`
	// MoreFolders means that it heeds [Launch.MoreFolders].
	MoreFolders bool `json:"more_folders"`
	// Unasked means that, as it comes, it runs commands without asking.
	Unasked bool `json:"unasked"`
}
