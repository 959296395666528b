package plugins

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"mime"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"omacrew/store"
)

// A saved file is kept until it is too old, or newer ones need its room.
const (
	maxFileAge    = 7 * 24 * time.Hour
	maxFolderSize = 512 << 20
)

// fileFolder holds the files that tools have returned, in a folder for each Bot. Such a folder stays for as long as
// its Bot does, since a sandbox may have it mounted. It is safe for concurrent use.
type fileFolder struct {
	dir string
	mu  sync.Mutex
}

// save stores the same content under the same name only once for a Bot.
func (f *fileFolder) save(bot, name string, data []byte) (saved string, err error) {
	sum := sha256.Sum256(data)
	saved = filepath.Join(f.dir, bot, fmt.Sprintf("%x-%s", sum[:6], name))
	f.mu.Lock()
	defer f.mu.Unlock()
	if err := os.MkdirAll(filepath.Dir(saved), 0o700); err != nil {
		return "", err
	}
	if err := os.WriteFile(saved, data, 0o600); err != nil {
		return "", errors.Join(err, os.RemoveAll(saved))
	}
	return saved, nil
}

// bots lists those that have a folder.
func (f *fileFolder) bots() (ids []string) {
	entries, _ := os.ReadDir(f.dir) // there is none before the first file
	for _, entry := range entries {
		if entry.IsDir() {
			ids = append(ids, entry.Name())
		}
	}
	return ids
}

// DropFiles deletes the folder of a Bot that no longer exists. A Worker that has only finished keeps its own.
func (s *Service) DropFiles(bot string) {
	if _, err := s.config.Store.Bot(bot); !errors.Is(err, store.ErrNotFound) {
		return
	}
	s.files.mu.Lock()
	defer s.files.mu.Unlock()
	if err := os.RemoveAll(filepath.Join(s.files.dir, bot)); err != nil {
		slog.Warn("could not delete the files that plugins had returned to a Bot", "error", err)
	}
}

type savedFile struct {
	fs.FileInfo
	path string
}

// list has the files of all Bots, and any that lie beside their folders.
func (f *fileFolder) list() (files []savedFile) {
	for _, folder := range append(f.bots(), ".") {
		entries, _ := os.ReadDir(filepath.Join(f.dir, folder)) // what cannot be listed cannot be deleted either
		for _, entry := range entries {
			if info, err := entry.Info(); err == nil && info.Mode().IsRegular() {
				files = append(files, savedFile{info, filepath.Join(f.dir, folder, entry.Name())})
			}
		}
	}
	return files
}

// prune deletes the files that are past the limits, oldest first. The limits are for all Bots together.
func (f *fileFolder) prune() {
	f.mu.Lock()
	defer f.mu.Unlock()
	files := f.list()
	slices.SortFunc(files, func(a, b savedFile) int { return b.ModTime().Compare(a.ModTime()) })
	var size int64
	for _, file := range files {
		size += file.Size()
		if size <= maxFolderSize && time.Since(file.ModTime()) <= maxFileAge {
			continue
		}
		if err := os.Remove(file.path); err != nil {
			slog.Warn("could not delete a file that a plugin had returned", "error", err)
		}
	}
}

var (
	notInFileNames = regexp.MustCompile(`[^\w.-]+`)
	plainExtension = regexp.MustCompile(`^\.\w{1,8}$`)
	// pictureExtensions are those by which an Agent's own tools show a file to the model as a picture.
	pictureExtensions = []string{".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp"}
)

// fileName is taken from a blob's URI. Only what has decoded as a picture gets the extension of one.
func fileName(b blob, isPicture bool) string {
	base, _, _ := strings.Cut(b.uri, "?")
	base = path.Base(base)
	extension := strings.ToLower(path.Ext(base))
	stem := strings.Trim(notInFileNames.ReplaceAllString(strings.TrimSuffix(base, path.Ext(base)), "_"), "._")
	if stem == "" {
		stem = "file"
	}
	if isPicture || !plainExtension.MatchString(extension) {
		extension = extensionFor(b.mediaType())
	}
	if !isPicture && slices.Contains(pictureExtensions, extension) {
		extension = ".bin"
	}
	return fmt.Sprintf("%.40s%s", stem, extension)
}

// extensionFor prefers the one that is spelt like the type, as .jpeg for image/jpeg.
func extensionFor(mediaType string) string {
	extensions, _ := mime.ExtensionsByType(mediaType) // an unknown type has none
	switch {
	case mediaType == "text/plain":
		return ".txt"
	case len(extensions) == 0:
		return ".bin"
	case slices.Contains(extensions, "."+path.Base(mediaType)):
		return "." + path.Base(mediaType)
	}
	return extensions[0]
}

// blob is bytes in a result, with what the server says of them.
type blob struct {
	data              []byte
	uri, declaredType string
}

// vagueTypes are those that many formats are built on.
var vagueTypes = []string{"application/octet-stream", "application/zip", "text/plain", "text/xml"}

// mediaType goes by the bytes, and by the server's word only where they say little.
func (b blob) mediaType() string {
	found, _, _ := strings.Cut(http.DetectContentType(b.data), ";")
	declared, _, err := mime.ParseMediaType(b.declaredType)
	claimsPicture := strings.HasPrefix(declared, "image/") && declared != "image/svg+xml"
	if err == nil && !claimsPicture && slices.Contains(vagueTypes, found) {
		return declared
	}
	return found
}
