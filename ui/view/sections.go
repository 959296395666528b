package view

import "github.com/diamondburned/gotk4/pkg/gtk/v4"

// Section is a titled list of a page.
type Section struct {
	Title, Note string
	Lines       []Line
}

// Line is one row of a [Section].
type Line struct {
	Key string
	Look
	// Open, if set, is called when the row is activated, and Press and Press2 for its buttons.
	Open, Press, Press2 func()
}

// Look is what a [Line] shows. All of it is plain text.
type Look struct {
	// Icon has the Style class, and State is its name for a screen reader.
	Icon, Style, State string
	Title, Text, Aside string
	// Button and Button2 are labels.
	Button, Button2 string
}

// Sections shows some, and keeps the rows that stay.
type Sections struct {
	Root *gtk.Box
	list *List[int, *section]
}

type section struct {
	Root        *gtk.Box
	Title, Note *gtk.Label
	List        *gtk.ListBox

	rows *List[string, *lineRow]
}

type lineRow struct {
	Root               *gtk.ListBoxRow
	Icon               *gtk.Image
	Title, Text, Aside *gtk.Label
	Button, Button2    *gtk.Button

	line Line
}

func (s *section) Widget() gtk.Widgetter { return s.Root }
func (r *lineRow) Widget() gtk.Widgetter { return r.Root }

// NewSections returns an empty column.
func NewSections() *Sections {
	root := gtk.NewBox(gtk.OrientationVertical, 24)
	return &Sections{Root: root, list: NewBoxList[int](root, newSection)}
}

func newSection() *section {
	s := &section{}
	Build(uiFiles, "section.ui", s)
	s.rows = NewRowList[string](s.List, func() *lineRow {
		r := &lineRow{}
		Build(uiFiles, "section-line.ui", r)
		r.Button.ConnectClicked(func() { r.line.Press() })
		r.Button2.ConnectClicked(func() { r.line.Press2() })
		return r
	})
	s.List.ConnectRowActivated(func(row *gtk.ListBoxRow) {
		if open := s.rows.Rows()[row.Index()].line.Open; open != nil {
			open()
		}
	})
	return s
}

// Show brings the column up to date.
func (s *Sections) Show(sections []Section) {
	for i, shown := range s.list.Set(Positions(len(sections))) {
		SetText(shown.Title, sections[i].Title)
		SetText(shown.Note, sections[i].Note)
		SetName(shown.List, sections[i].Title)
		lines := sections[i].Lines
		for j, row := range shown.rows.Set(Keys(lines, func(line Line) string { return line.Key })) {
			row.show(lines[j])
		}
	}
	s.Root.SetVisible(len(sections) > 0)
}

func (r *lineRow) show(line Line) {
	same := line.Look == r.line.Look
	r.Root.SetActivatable(line.Open != nil)
	r.line = line
	if same {
		return
	}
	r.Icon.SetVisible(line.Icon != "")
	r.Icon.SetFromIconName(line.Icon)
	if line.Style != "" {
		r.Icon.SetCSSClasses([]string{line.Style})
	}
	r.Icon.SetTooltipText(line.State)
	SetName(r.Icon, line.State)
	SetName(r.Root, line.Title)
	SetText(r.Title, line.Title)
	SetText(r.Text, line.Text)
	SetText(r.Aside, line.Aside)
	for button, label := range map[*gtk.Button]string{r.Button: line.Button, r.Button2: line.Button2} {
		button.SetLabel(label)
		button.SetVisible(label != "")
	}
}
