package backup

import (
	"archive/zip"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/klauspost/compress/flate"

	"omacrew/resources/folder"
	"omacrew/resources/i18n"
	"omacrew/store"
)

// maxNamed is how many files or folders a report names in one sentence.
const maxNamed = 10

// Made describes a backup that has been written.
type Made struct {
	Size int64
	// Lacks has a sentence on each thing that it does not hold.
	Lacks []string
}

// BackUp writes a backup to a file that only the person can read. With small it leaves out the Shared Workspace, the
// Workers' Checkouts and the replays. Bots go on meanwhile. The file is replaced only by a complete backup, and nothing
// is written to the data folder, whose disk may be full.
func (s *Service) BackUp(ctx context.Context, path string, small bool) (Made, error) {
	if err := s.checkDestination(path); err != nil {
		return Made{}, err
	}
	end, err := s.begin()
	if err != nil {
		return Made{}, err
	}
	defer end()
	parts := smallParts
	if !small {
		parts = slices.Concat(smallParts, largeParts)
	}
	w := &writer{service: s, cancelled: ctx.Err, destination: path}
	if err := w.write(parts); err != nil {
		return Made{}, i18n.Errorf("The backup could not be written: %w", err)
	}
	return Made{Size: folder.Size(path), Lacks: lacks(small, w.unread)}, nil
}

func (s *Service) checkDestination(path string) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return i18n.Errorf("“%s” is not a file. Name one, such as omacrew.zip.", path)
	}
	there, thereErr := os.Stat(filepath.Dir(path))
	ours, oursErr := os.Stat(s.config.DataDir)
	name := filepath.Base(path)
	isDatabase := name == store.DatabaseName || strings.HasPrefix(name, store.DatabaseName+"-")
	if thereErr == nil && oursErr == nil && os.SameFile(there, ours) && isDatabase {
		return i18n.Errorf("“%s” is Omacrew’s own database.", path)
	}
	return nil
}

func lacks(small bool, unread []string) []string {
	sentences := []string{
		i18n.T("The keys and tokens of Plugins, Services and Slack, passwords, and the logins in the Bots’ browser."),
		i18n.T(
			"The Agents with their Sign-ins and endpoints, the Bots’ homes, and Native Sessions from outside the sandbox.",
		),
		i18n.T("Your own folders and repositories, which the Workers’ kept files build on."),
	}
	if small {
		sentences = append(
			sentences,
			i18n.T("The Shared Workspace, the Workers’ kept files, and replays with the pictures of tools."),
		)
	}
	if len(unread) > 0 {
		sentences = append(sentences, i18n.Sprintf("What could not be read: %s", some(unread)))
	}
	return sentences
}

// some names the first few of a list.
func some(names []string) string {
	if len(names) > maxNamed {
		return i18n.Sprintf("%s and %d more", strings.Join(names[:maxNamed], ", "), len(names)-maxNamed)
	}
	return strings.Join(names, ", ")
}

// writer writes one backup.
type writer struct {
	service     *Service
	cancelled   func() error
	destination string
	archive     *zip.Writer
	// own has the files of this and the last backup, which may lie in a folder that it holds.
	own    []fs.FileInfo
	unread []string
}

func (w *writer) write(parts []string) error {
	dataDir := w.service.config.DataDir
	scratch, err := os.MkdirTemp(filepath.Dir(w.destination), ".omacrew-backup-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }() // the outcome does not depend on it
	for _, path := range []string{scratch, w.destination} {
		if info, err := os.Stat(path); err == nil {
			w.own = append(w.own, info)
		}
	}
	database := filepath.Join(scratch, store.DatabaseName)
	if err := store.CopyDatabase(filepath.Join(dataDir, store.DatabaseName), database); err != nil {
		return err
	}
	total := folder.Size(database)
	for _, part := range parts {
		total += folder.Size(filepath.Join(dataDir, part) + "/")
	}
	w.service.expect(total)

	file, err := os.OpenFile(filepath.Join(scratch, "backup.zip"), os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	defer file.Close()
	if err := errors.Join(w.fill(file, scratch, parts), file.Sync()); err != nil {
		return err
	}
	return os.Rename(file.Name(), w.destination)
}

func (w *writer) fill(file io.Writer, scratch string, parts []string) error {
	config := w.service.config
	w.archive = zip.NewWriter(file)
	compressor, err := flate.NewWriter(nil, flate.BestSpeed)
	if err != nil {
		return err
	}
	w.archive.RegisterCompressor(zip.Deflate, func(to io.Writer) (io.WriteCloser, error) {
		compressor.Reset(to) // one file is written at a time
		return compressor, nil
	})
	first, err := w.archive.Create(manifestName)
	if err != nil {
		return err
	}
	if err := json.NewEncoder(
		first,
	).Encode(
		manifest{DataDir: config.DataDir, Home: config.Home, Parts: parts},
	); err != nil {
		return err
	}
	if err := w.add(filepath.Join(scratch, store.DatabaseName), store.DatabaseName); err != nil {
		return err
	}
	for _, part := range parts {
		if err := w.addFolder(part); err != nil {
			return err
		}
	}
	return w.archive.Close()
}

// ecaLogins matches where ECA keeps those, beside the folders of its Native Sessions.
const ecaLogins = "*/eca/eca/db.*"

func (w *writer) addFolder(part string) error {
	top := filepath.Join(w.service.config.DataDir, part) + "/" // the person may have made it a link
	return filepath.WalkDir(top, func(path string, _ fs.DirEntry, err error) error {
		if isLogin, _ := filepath.Match(
			ecaLogins,
			strings.TrimPrefix(path, top),
		); isLogin &&
			part == store.SessionsName {
			return nil
		}
		name := filepath.Join(part, strings.TrimPrefix(path, top))
		if err == nil {
			err = w.add(path, name)
		}
		switch {
		case errors.Is(err, fs.ErrNotExist): // it has been deleted since
			return nil
		case errors.Is(err, fs.ErrPermission):
			w.unread = append(w.unread, name)
			return nil
		default:
			return err
		}
	})
}

// add adds a file, a folder or a link. Anything else, such as a socket, means nothing without its program.
func (w *writer) add(path, name string) error {
	info, err := os.Lstat(path)
	if err != nil {
		return err
	}
	if slices.ContainsFunc(w.own, func(own fs.FileInfo) bool { return os.SameFile(own, info) }) {
		if info.IsDir() {
			return fs.SkipDir
		}
		return nil
	}
	header := &zip.FileHeader{Name: name, Modified: info.ModTime(), Method: zip.Deflate}
	header.SetMode(info.Mode())
	var content io.Reader = strings.NewReader("")
	switch info.Mode().Type() {
	case fs.ModeDir:
		header.Name += "/"
	case fs.ModeSymlink:
		target, err := os.Readlink(path)
		if err != nil {
			return err
		}
		content = strings.NewReader(target)
	case 0:
		file, err := os.OpenFile(
			path,
			os.O_RDONLY|syscall.O_NOFOLLOW|syscall.O_NONBLOCK,
			0,
		) // a Bot may just have replaced it
		if err != nil {
			return err
		}
		defer file.Close()
		content = io.LimitReader(file, info.Size()) // a log may grow as fast as it is read
	default:
		return nil
	}
	entry, err := w.archive.CreateHeader(header)
	if err == nil {
		_, err = io.Copy(entry, counted{content, w.service, w.cancelled})
	}
	return err
}
