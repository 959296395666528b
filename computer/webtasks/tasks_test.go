package webtasks_test

// task has the shortest script that we found for each tool. Both scripts look at a page before they change its data, use
// only words that the wish or an earlier answer has, and run no code of their own in the page or in the tool.
type task struct {
	name, page, wish string
	// ours has the actions of each call, and theirs the tool and the arguments of each. PAGE is the page's address.
	ours, theirs []string
	// saved is the state that the site must get, and told what the answers must have.
	saved string
	told  []string
}

const (
	open = `{"action": "navigate", "url": "PAGE"}`
	save = `{"action": "click", "name": "Save"}`

	// Playwright answers an action with only the path of a snapshot, so a look takes a call of its own.
	theyOpen = `navigate "url": "PAGE"`
	theyLook = `snapshot`
	theySave = `click "target": "<<button "Save">>"`
)

var tasks = []task{
	{
		name: "Monaco", page: "monaco", wish: "Make it return the sum",
		ours: []string{
			open,
			`{"action": "read", "name": "Editor content"}`,
			`{"action": "fill", "name": "Editor content",
				"text": "def total(prices):\n    if prices:\n        return sum(prices)\n    return 0\n"}, ` + save,
		},
		theirs: []string{
			theyOpen, theyLook,
			`click "target": "text=max >> xpath=ancestor::div[1]"`,
			`press_key "key": "Shift+Home"`,
			`type "target": "role=textbox[name='Editor content']", "text": "return sum(prices)", "slowly": true`,
			theySave,
		},
		saved: `"def total(prices):\n    if prices:\n        return sum(prices)\n    return 0\n"`,
	},
	{
		name: "CodeMirror", page: "codemirror", wish: "Set the port to 8080",
		ours: []string{
			open,
			`{"action": "select_text", "name": "Settings", "text": "80"}, {"action": "type", "text": "8080"}, ` + save,
		},
		theirs: []string{
			theyOpen, theyLook,
			`type "target": "<<textbox "Settings">>", "text": "{\n  \"port\": 8080,\n  \"hosts\": [\"a\", \"b\"]\n}"`,
			theySave,
		},
		saved: `"{\n  \"port\": 8080,\n  \"hosts\": [\"a\", \"b\"]\n}"`,
	},
	{
		name: "Quill", page: "quill", wish: "Say in two lines that we are open, from nine",
		ours: []string{open, `{"action": "fill", "name": "editor", "text": "Open today.\nFrom nine."}, ` + save},
		theirs: []string{
			theyOpen, theyLook, `type "target": "[contenteditable=true] >> nth=0", "text": "Open today.\nFrom nine."`,
			theySave,
		},
		saved: `"<p>Open today.</p><p>From nine.</p>"`,
	},
	{
		name: "ProseMirror", page: "prosemirror", wish: "Make the second paragraph bold",
		ours: []string{
			open,
			`{"action": "select_text", "text": "Nothing was decided."},
				{"action": "click", "name": "Toggle strong style"}, ` + save,
		},
		theirs: []string{
			theyOpen, theyLook, `click "target": "<<Nothing was decided.>>"`, `press_key "key": "Shift+Home"`,
			`click "target": "<<Toggle strong style>>"`, theySave,
		},
		saved: `"doc(paragraph(\"We met on Monday.\"), paragraph(strong(\"Nothing was decided.\")))"`,
	},
	{
		name: "Choices", page: "choices", wish: "Ship to Norway and Peru",
		ours: []string{
			open,
			`{"action": "fill", "name": "Ships to", "text": "Norway"}, {"action": "click", "name": "Norway"},
				{"action": "fill", "name": "Ships to", "text": "Peru"}, {"action": "click", "name": "Peru"}, ` + save,
		},
		theirs: []string{
			theyOpen, theyLook,
			`type "target": "<<searchbox>>", "text": "Norway\nPeru\n", "slowly": true`,
			theySave,
		},
		saved: `["Norway","Peru"]`,
	},
	{
		name: "React combobox",
		page: "combobox",
		wish: "Choose Uruguay",
		ours: []string{
			open,
			`{"action": "fill", "name": "Country", "text": "Uru"}, {"action": "click", "name": "Uruguay"}, ` + save,
		},
		theirs: []string{
			theyOpen,
			theyLook,
			`type "target": "<<combobox>>", "text": "Uruguay", "submit": true`,
			theySave,
		},
		saved: `"Uruguay"`,
	},
	{
		name: "flatpickr", page: "flatpickr", wish: "Arrive on April 2, 2031",
		ours: []string{
			open, `{"action": "click", "name": "Arrival"}, {"action": "click", "name": "April 2, 2031"}, ` + save,
		},
		theirs: []string{
			theyOpen, theyLook, `click "target": "<<textbox "Arrival">>"`,
			`click "target": "[aria-label='April 2, 2031']"`, theySave,
		},
		saved: `"2031-04-02"`,
	},
	{
		name: "AG Grid, edit", page: "grid", wish: "Set the stock of Part 3 to 99, and Save",
		ours: []string{
			open,
			`{"action": "click", "name": "12", "within": "Part 3", "count": 2}, {"action": "type", "text": "99\n"}, ` + save,
		},
		theirs: []string{
			theyOpen,
			`find "text": "Part 3", "maxResults": 1`,
			`type "target": "<<gridcell "12">>", "text": "99", "slowly": true, "submit": true`,
			`click "target": "text='Save'"`,
		},
		saved: `["Part 3: 99"]`,
	},
	{
		name: "AG Grid, sort", page: "grid", wish: "Which part has the highest Price?",
		ours: []string{open + `, {"action": "click", "name": "Price", "count": 2}`},
		theirs: []string{
			theyOpen,
			`click "target": "text='Price'", "doubleClick": true`,
			`find "text": "Part ", "maxResults": 2`,
		},
		told: []string{"2102"},
	},
	{
		name: "SortableJS", page: "sortable", wish: "Test before the review",
		ours:   []string{open, `{"action": "drag", "name": "Test", "to": "Review"}, ` + save},
		theirs: []string{theyOpen, theyLook, `drag "startTarget": "<<: Test>>", "endTarget": "<<: Review>>"`, theySave},
		saved:  `["Write","Test","Review","Ship"]`,
	},
	{
		name: "form", page: "signup", wish: "Sign Zoë up for Pro",
		ours: []string{
			open,
			`{"action": "fill", "name": "Name", "text": "Zoë"}, {"action": "fill", "name": "Email", "text": "z@example.org"},
				{"action": "select", "name": "Plan", "values": ["Pro"]}, {"action": "click", "name": "Accept terms"}, ` + save,
		},
		theirs: []string{
			theyOpen, theyLook,
			`fill_form "fields": [{"name": "Name", "type": "textbox", "target": "<<textbox "Name">>", "value": "Zoë"},
				{"name": "Email", "type": "textbox", "target": "<<textbox "Email">>", "value": "z@example.org"},
				{"name": "Plan", "type": "combobox", "target": "<<combobox "Plan">>", "value": "Pro"},
				{"name": "Terms", "type": "checkbox", "target": "<<checkbox>>", "value": "true"}]`,
			theySave,
		},
		saved: `["Zoë","z@example.org","Pro","","on"]`,
	},
	{
		name: "menu on hover", page: "menu", wish: "Export as CSV",
		ours:   []string{open, `{"action": "hover", "name": "Export"}, {"action": "click", "name": "CSV"}, ` + save},
		theirs: []string{theyOpen, theyLook, `hover "target": "<<Export>>"`, `click "target": "text='CSV'"`, theySave},
		saved:  `"CSV"`,
	},
	{
		name: "row of a table", page: "invoices", wish: "Delete INV-1042, and Save",
		ours: []string{
			open + `, {"action": "find", "text": "INV-1042"}`,
			`{"action": "click", "name": "Delete", "within": "INV-1042"}, {"action": "dialog", "accept": true}, ` + save,
		},
		theirs: []string{
			theyOpen,
			`find "text": "INV-1042"`,
			`click "target": "text='INV-1042' >> .. >> text='Delete'"`,
			`handle_dialog "accept": true`,
			`click "target": "text='Save'"`,
		},
		saved: `["INV-1042"]`,
	},
	{
		name: "slow suggestions", page: "search", wish: "Go to New Zealand",
		ours: []string{
			open,
			`{"action": "fill", "name": "Destination", "text": "New"}, {"action": "click", "name": "New Zealand"}, ` + save,
		},
		theirs: []string{
			theyOpen, theyLook, `type "target": "<<Destination>>", "text": "New", "slowly": true`,
			`click "target": "text='New Zealand'"`, theySave,
		},
		saved: `"New Zealand"`,
	},
	{
		name: "broken button", page: "broken", wish: "Why does checking out fail?",
		ours:   []string{open, `{"action": "click", "name": "Check out"}`},
		theirs: []string{theyOpen, theyLook, `click "target": "<<Check out>>"`, `console_messages "level": "error"`},
		told:   []string{"the tax table is missing", "404"},
	},
	{
		name: "manual, look up", page: "manual", wish: "What does os.availableParallelism return?",
		ours:   []string{open + `, {"action": "find", "text": "os.availableParallelism"}`},
		theirs: []string{theyOpen, `find "text": "os.availableParallelism"`},
		told:   []string{"Always returns a value greater than zero."},
	},
	{
		name: "manual, section", page: "manual", wish: "Read all about path.relative",
		ours:   []string{open + `, {"action": "read", "name": "path.relative"}`},
		theirs: []string{theyOpen, `snapshot "target": "role=heading[name='path.relative'] >> .."`},
		told:   []string{"Solve the relative path", "relative(from: string, to: string)"},
	},
}
