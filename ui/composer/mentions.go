package composer

import (
	"context"
	"omacrew/agents/mention"
	"omacrew/store"
	"path"
	"slices"
	"strings"
	"unicode"

	"github.com/diamondburned/gotk4/pkg/gdk/v4"
	"github.com/diamondburned/gotk4/pkg/gtk/v4"

	"omacrew/agents/workspace/paths"
	"omacrew/resources/i18n"
	"omacrew/ui/view"
)

const maxMentionLength, maxMentionsOffered = 200, 60

// mentions offers a Group's members and the Thread's files and folders while the cursor is behind an @ and some letters. Listing and matching both
// happen off the main thread, so their cost does not reach it however large the folder is.
type mentions struct {
	views    *view.Context
	services Services
	text     *gtk.TextView
	list     *suggestions
	folders  []string
	members  []store.Bot
	// press acts on a key that was held.
	press func(key uint)

	// cancelRead is not nil while a mention is being typed. The index is read anew each time that begins.
	cancelRead  context.CancelFunc
	index       paths.Index
	hasIndex    bool
	cancelMatch context.CancelFunc
	// behind means that the list is not yet that of what is typed. A key that would choose from it is held until it is.
	behind bool
	held   uint
}

func (m *mentions) setFolders(folders []string) {
	if !slices.Equal(folders, m.folders) {
		m.folders = folders
		m.close()
	}
}

// typed returns the letters between an @ and the cursor, and where that @ is. One in the middle of a word, as in an address,
// is no mention. A quote after it allows spaces.
func (m *mentions) typed() (letters string, start *gtk.TextIter, ok bool) {
	buffer := m.text.Buffer()
	cursor := buffer.IterAtMark(buffer.GetInsert())
	start = cursor.Copy()
	start.BackwardChars(min(maxMentionLength, cursor.LineOffset()))
	before := buffer.Text(start, cursor, true)
	at := strings.LastIndex(" "+before, " @")
	if at < 0 {
		return "", nil, false
	}
	start.ForwardChars(len([]rune(before[:at])))
	letters, quoted := strings.CutPrefix(before[at+1:], `"`)
	ends := func(r rune) bool { return r == '"' || !quoted && unicode.IsSpace(r) }
	return letters, start, !strings.ContainsFunc(letters, ends)
}

func (m *mentions) cursorMoved() {
	if m.cancelRead != nil {
		m.update(true)
	}
}

func (m *mentions) update(typing bool) {
	_, _, ok := m.typed()
	if !ok || !typing {
		m.close()
		return
	}
	m.behind = true
	if m.cancelRead == nil {
		folders := m.folders
		read := func(ctx context.Context) (paths.Index, error) {
			return m.services.Workspace.Paths(ctx, folders...), nil
		}
		m.cancelRead = view.Async(m.views, read, func(index paths.Index, _ error) {
			m.index, m.hasIndex = index, true
			m.match()
		})
		m.offer(nil, i18n.T("Looking for files…"))
	}
	if m.hasIndex {
		m.match()
	}
}

func (m *mentions) match() {
	if m.cancelMatch != nil {
		m.cancelMatch()
	}
	letters, _, _ := m.typed()
	index := m.index
	find := func(ctx context.Context) ([]string, error) { return index.Match(ctx, letters, maxMentionsOffered), nil }
	m.cancelMatch = view.Async(m.views, find, func(found []string, _ error) {
		m.offer(found, i18n.T("No file or folder matches"))
		held := m.held
		m.behind, m.held = false, 0
		if held != 0 {
			m.press(held)
		}
	})
}

func (m *mentions) offer(found []string, note string) {
	letters, _, _ := m.typed()
	items := view.Each(found, func(whole string) suggestion {
		folder, _ := path.Split(strings.TrimSuffix(whole, "/"))
		return suggestion{
			name:        whole[len(folder):],
			description: folder,
			typed:       whole == letters,
			accept:      func() { m.complete(whole) },
		}
	})
	title := i18n.T("Files and Folders")
	if len(m.members) > 0 {
		title, items = i18n.T("Members, Files and Folders"), append(m.memberItems(letters), items...)
	}
	m.list.show(offer{title: title, note: note, items: items, dismiss: m.close})
}

func (m *mentions) memberItems(letters string) (items []suggestion) {
	add := func(name, description string) {
		if mention.Completes(letters, name) {
			items = append(items, suggestion{
				name: "@" + name, description: description, typed: strings.EqualFold(name, letters),
				accept: func() { m.replaceTyped("@" + name + " ") },
			})
		}
	}
	add(m.members[0].Name, i18n.T("Lead"))
	for _, member := range m.members[1:] {
		add(member.Name, i18n.T("Member"))
	}
	add(mention.Everyone, i18n.T("All members answer"))
	return items
}

func (m *mentions) holdsKey(key uint) bool { return m.behind && (isEnter(key) || key == gdk.KEY_Tab) }

// complete leaves a folder open, so that what is in it is offered next.
func (m *mentions) complete(whole string) {
	opening, closing := "@", " "
	if strings.ContainsFunc(whole, unicode.IsSpace) {
		opening, closing = `@"`, `" `
	}
	if strings.HasSuffix(whole, "/") {
		closing = ""
	}
	m.replaceTyped(opening + whole + closing)
}

func (m *mentions) replaceTyped(with string) {
	_, start, ok := m.typed()
	if !ok {
		return
	}
	buffer := m.text.Buffer()
	buffer.BeginUserAction()
	buffer.Delete(start, buffer.IterAtMark(buffer.GetInsert()))
	buffer.InsertAtCursor(view.Plain(with))
	buffer.EndUserAction()
	m.text.GrabFocus()
}

func (m *mentions) close() {
	if m.cancelRead == nil {
		return
	}
	m.cancelRead()
	if m.cancelMatch != nil {
		m.cancelMatch()
	}
	m.cancelRead, m.index, m.hasIndex, m.behind, m.held = nil, nil, false, false, 0
	m.list.close()
}
