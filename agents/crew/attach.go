package crew

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"omacrew/resources/i18n"
	"omacrew/store"
)

// MaxAttachmentSize is the largest file, in bytes, that can be attached.
const MaxAttachmentSize = 100_000_000

const maxAttachments = 100

// attach makes our own copy of each file, or of none.
func (c *Crew) attach(thread string, paths []string) (attachments []store.Attachment, err error) {
	if len(paths) > maxAttachments {
		return nil, i18n.Errorf("A Message can have at most %d attachments.", maxAttachments)
	}
	for _, path := range paths {
		attachment, err := c.copyIn(thread, path)
		if err != nil {
			store.DiscardAttachments(attachments...)
			return nil, err
		}
		attachments = append(attachments, attachment)
	}
	return attachments, nil
}

func (c *Crew) copyIn(thread, path string) (store.Attachment, error) {
	name := filepath.Base(path)
	unreadable := func(err error) (store.Attachment, error) {
		if pathError := (*fs.PathError)(nil); errors.As(err, &pathError) {
			err = pathError.Err
		}
		return store.Attachment{}, i18n.Errorf("“%s” could not be attached: %w", name, err)
	}
	tooLarge := i18n.Errorf("“%s” is larger than %d MB, which is the most that can be attached.", name, MaxAttachmentSize/1_000_000)

	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // opening a pipe would wait for a writer
	if err != nil {
		return unreadable(err)
	}
	defer file.Close()
	switch info, err := file.Stat(); {
	case err != nil:
		return unreadable(err)
	case info.IsDir():
		return store.Attachment{}, i18n.Errorf("“%s” is a folder. Attach the files in it, or give the Bot its path.", name)
	case !info.Mode().IsRegular():
		return store.Attachment{}, i18n.Errorf("“%s” is not an ordinary file.", name)
	case info.Size() > MaxAttachmentSize:
		return store.Attachment{}, tooLarge
	}
	attachment, err := c.config.Store.SaveAttachment(thread, name, io.LimitReader(file, MaxAttachmentSize+1))
	if err != nil {
		return unreadable(err)
	}
	if attachment.Size > MaxAttachmentSize { // it grew meanwhile
		store.DiscardAttachments(attachment)
		return store.Attachment{}, tooLarge
	}
	return attachment, nil
}
