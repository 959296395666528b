package store

import (
	"bufio"
	"database/sql"
	"errors"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"unicode"
)

// Attachment is our own copy of a file in a Message, or of a picture that a tool returned.
type Attachment struct {
	ID string
	// Name is the original name, whatever it contains, as valid UTF-8.
	Name string
	// MediaType comes from the content, not the name.
	MediaType string
	Size      int64
	Path      string
}

// IsPicture reports whether the attachment is an image in a format that we can decode.
func (a Attachment) IsPicture() bool {
	switch a.MediaType {
	case "image/png", "image/jpeg", "image/gif", "image/webp", "image/bmp":
		return true
	}
	return false
}

func (a *Attachment) columns() []any { return []any{&a.ID, &a.Name, &a.MediaType, &a.Size, &a.Path} }

// attachmentOwner is the column that ties an attachment to what it belongs to.
type attachmentOwner string

const (
	ownedByDraft   attachmentOwner = "draft"
	ownedByMessage attachmentOwner = "message"
	ownedByEntry   attachmentOwner = "entry"
)

func (r *Reader) attachmentDir(bot string) string {
	return filepath.Join(r.dir, AttachmentsName, bot)
}

// SaveAttachment copies content into a Bot's attachment folder. The caller then gives the result to
// [Store.Enqueue] or [Store.AddToDraft], or else to [DiscardAttachments].
func (s *Store) SaveAttachment(bot, name string, content io.Reader) (Attachment, error) {
	attachment := Attachment{ID: newID("att_"), Name: strings.ToValidUTF8(name, "\uFFFD")}
	// An Agent is told the path, and learns what the file is from its name.
	attachment.Path = filepath.Join(s.attachmentDir(bot), attachment.ID+"-"+plainFileName(name))
	if err := os.MkdirAll(s.attachmentDir(bot), 0o700); err != nil {
		return Attachment{}, err
	}
	file, err := os.OpenFile(attachment.Path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return Attachment{}, err
	}
	buffered := bufio.NewReader(content)
	head, err := buffered.Peek(512)
	attachment.MediaType = http.DetectContentType(head)
	if err == nil || errors.Is(err, io.EOF) {
		attachment.Size, err = io.Copy(file, buffered)
	}
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		DiscardAttachments(attachment)
		return Attachment{}, err
	}
	return attachment, nil
}

// DiscardAttachments removes the files of attachments that nothing refers to.
func DiscardAttachments(attachments ...Attachment) {
	for _, attachment := range attachments {
		_ = os.Remove(attachment.Path) // a leftover goes with its Bot
	}
}

// filesOnlyOf selects the files of the attachments that meet a condition, except those that a fork shares.
func filesOnlyOf(condition string) string {
	return `WITH chosen AS (SELECT id, file FROM attachments WHERE ` + condition + `)
		SELECT file FROM chosen WHERE NOT EXISTS (SELECT 1 FROM attachments AS other
			WHERE other.file = chosen.file AND other.id NOT IN (SELECT id FROM chosen))`
}

// deleteWithAttachments runs a deletion, and then removes the files of the attachments that it took along. Both
// the statement and the condition that finds those refer to the id as ?1.
func (s *Store) deleteWithAttachments(statement, condition string, id any) error {
	var files []string
	err := s.writeDurably(func(tx *sql.Tx) (err error) {
		files, err = query(tx, single[string], filesOnlyOf(condition), id)
		if err != nil {
			return err
		}
		return exec(tx, statement, id)
	})
	for i := 0; err == nil && i < len(files); i++ {
		DiscardAttachments(Attachment{Path: filepath.Join(s.attachmentDir(""), files[i])})
	}
	return err
}

// removeAttachmentFiles leaves their rows, for a deletion that needs the space before it can be written.
func (s *Store) removeAttachmentFiles(condition string, args ...any) error {
	files, err := all(&s.Reader, single[string], filesOnlyOf(condition), args...)
	for _, file := range files {
		DiscardAttachments(Attachment{Path: filepath.Join(s.attachmentDir(""), file)})
	}
	return err
}

// plainFileName keeps the end of a name, in characters that need no quoting.
func plainFileName(name string) string {
	plain := []rune(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '.' || r == '-' {
			return r
		}
		return '_'
	}, name))
	return string(plain[max(0, len(plain)-50):])
}

func linkAttachments(tx *sql.Tx, owner attachmentOwner, id int64, attachments []Attachment) error {
	for _, a := range attachments {
		file := filepath.Join(filepath.Base(filepath.Dir(a.Path)), filepath.Base(a.Path)) // so that the folder can move
		err := exec(
			tx,
			`INSERT INTO attachments (id, `+string(owner)+`, name, media_type, size, file) VALUES (?, ?, ?, ?, ?, ?)`,
			a.ID,
			id,
			a.Name,
			a.MediaType,
			a.Size,
			file,
		)
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *Reader) attachments(tx *sql.Tx, owner attachmentOwner, id int64) ([]Attachment, error) {
	return query(tx, (*Attachment).columns, `SELECT id, name, media_type, size, ? || '/' || file FROM attachments
		WHERE `+string(owner)+` = ? ORDER BY rowid`, r.attachmentDir(""), id)
}
