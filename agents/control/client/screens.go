package client

// Picture is a picture of a Screen.
type Picture struct {
	PNG []byte `json:"png"`
}

// Command is a command to run on a Bot's Screen.
type Command struct {
	Bot  string   `json:"bot"`
	Args []string `json:"args"`
}

// Exit is how a command ended.
type Exit struct {
	Status int `json:"status"`
}

// Page is a web page.
type Page struct {
	URL string `json:"url"`
}
