package client

// The verbs of desktop integration.
const (
	ListParts Verb[None, []Part] = "integrate.list"
	// AddParts without names adds those that suit the desktop, and RemoveParts removes all.
	AddParts    Verb[PartNames, []Part] = "integrate.add"
	RemoveParts Verb[PartNames, []Part] = "integrate.remove"
	// TakeLoginOffer is on once, when a start at login is to be offered.
	TakeLoginOffer Verb[None, Switch] = "integrate.offer"

	ListRows  Verb[Query, []Row]    = "walker.rows"
	ChooseRow Verb[ChosenRow, None] = "walker.choose"
)

// PartNames names some parts.
type PartNames struct {
	Names []string `json:"names"`
}

// Part is something that Omacrew adds to the desktop on request.
type Part struct {
	Name    string `json:"name"`
	Summary string `json:"summary"`
	On      bool   `json:"on"`
	// Available means that the program it is for is installed, and Suits that it is added when no part is named.
	Available bool   `json:"available"`
	Suits     bool   `json:"suits"`
	Path      string `json:"path"`
	// Note says what a change leaves for the person to do.
	Note string `json:"note,omitempty"`
}

// Row is a result for a launcher. Each field is one line, without tabs.
type Row struct {
	Link    string `json:"link"`
	Text    string `json:"text"`
	Subtext string `json:"subtext"`
}

// ChosenRow is the link of a [Row], with all that had been typed. A question after a Bot's name is sent to that Bot;
// otherwise the link is opened.
type ChosenRow struct {
	Link  string `json:"link"`
	Typed string `json:"typed"`
}
