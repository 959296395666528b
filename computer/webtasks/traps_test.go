package webtasks_test

// traps are tasks at which the tool could say that all was done while the page had something else.
var traps = []task{
	{
		name: "part of a long script", page: "long-script", wish: "Change 8001 and 8042",
		ours: []string{
			open,
			`{"action": "select_text", "text": "8001"}, {"action": "type", "text": "9001"},
				{"action": "find", "text": "8042"}`,
			`{"action": "select_text", "name": "Editor content", "text": "8042"},
				{"action": "type", "text": "9042\n  host: a\n  tls: true"}, ` + save,
			`{"action": "press", "name": "Editor content", "key": "Ctrl+F"}, {"action": "press", "key": "Escape"},
				{"action": "click", "name": "Editor content"},
				{"action": "scroll", "name": "Editor content", "direction": "down", "amount": 9}`,
		},
		saved: `["  port: 9001","  port: 9042","  host: a","  tls: true"]`,
		told:  []string{"This may have more", "port: 8059"},
	},
	{
		name: "spaces in rich text", page: "quill",
		ours: []string{
			open,
			`{"action": "fill", "name": "editor", "text": ""},
				{"action": "fill", "name": "editor", "text": "if x:\n    y  = 1"}, ` + save,
		},
		saved: `"<p>if x:</p><p>    y  = 1</p>"`,
	},
	{
		name: "an empty column", page: "board",
		ours:  []string{open, `{"action": "drag", "name": "Fix", "to": "Finished"}, ` + save},
		saved: `["Write","Review","Fix"]`,
		told:  []string{"list empty"},
	},
	{
		name: "a field with a mask", page: "mask",
		ours: []string{
			open,
			`{"action": "fill", "name": "Phone", "text": "1112223333"}, {"action": "fill", "name": "Phone", "text": ""},
				{"action": "fill", "name": "Phone", "text": "4155550123"}, ` + save,
		},
		saved: `"(415) 555-0123"`,
	},
}
