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

	"golang.org/x/sys/unix"

	"omacrew/resources/folder"
	"omacrew/resources/i18n"
	"omacrew/store"
)

func notABackup(path string, cause error) error {
	return i18n.Errorf("“%s” is not a whole backup of Omacrew (%v). Nothing has been changed.", path, cause)
}

// isDatabase reports whether a file is one of SQLite's, as a daily copy is.
func isDatabase(path string) (bool, error) {
	const magic = "SQLite format 3\x00"
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // opening a pipe would wait for a writer
	if err != nil {
		return false, err
	}
	defer file.Close()
	start := make([]byte, len(magic))
	_, _ = file.ReadAt(start, 0) // a shorter file is none
	return string(start) == magic, nil
}

// unpack fills a folder with all that is to replace the data folder's own. A copy of the database replaces only that.
func (s *Service) unpack(ctx context.Context, backup, dir string) (manifest, error) {
	made := manifest{DataDir: s.config.DataDir, Home: s.config.Home, Parts: []string{store.ReplaysName}}
	plain, err := isDatabase(backup)
	if err != nil {
		return made, err
	}
	if plain {
		return made, store.CopyDatabase(backup, filepath.Join(dir, store.DatabaseName))
	}
	archive, err := zip.OpenReader(backup)
	if err != nil {
		return made, notABackup(backup, err)
	}
	defer archive.Close()
	made, err = readManifest(&archive.Reader)
	if err != nil {
		return made, notABackup(backup, err)
	}
	if err := s.unpackArchive(ctx, archive.File, made, dir); err != nil {
		return made, i18n.Errorf("“%s” could not be unpacked: %w", backup, err)
	}
	if folder.Size(filepath.Join(dir, store.DatabaseName)) == 0 {
		return made, notABackup(backup, i18n.Errorf("it has no database"))
	}
	return made, nil
}

func readManifest(archive *zip.Reader) (made manifest, err error) {
	file, err := archive.Open(manifestName)
	if err != nil {
		return made, err
	}
	defer file.Close()
	err = json.NewDecoder(io.LimitReader(file, 1<<16)).Decode(&made)
	if usual, isUsual := strings.CutSuffix(made.DataDir, "/.local/share/omacrew"); made.Home == "" && isUsual {
		made.Home = usual
	}
	known := slices.Concat(smallParts, largeParts)
	made.Parts = slices.DeleteFunc(made.Parts, func(part string) bool { return !slices.Contains(known, part) })
	return made, err
}

// unpackArchive takes only what a backup holds. A file cannot outgrow the size that it declares.
func (s *Service) unpackArchive(ctx context.Context, files []*zip.File, made manifest, dir string) error {
	// The present attachments and replays go with the present database, even if the backup has none.
	parts := append([]string{store.AttachmentsName, store.ReplaysName}, made.Parts...)
	files = slices.DeleteFunc(slices.Clone(files), func(file *zip.File) bool {
		part, _, isBelow := strings.Cut(filepath.Clean(file.Name), "/")
		isDatabase := file.Name == store.DatabaseName && file.Mode().IsRegular()
		return !isDatabase && (!isBelow || !slices.Contains(parts, part))
	})
	if err := s.checkSpace(files, dir); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for _, part := range parts {
		if err := root.MkdirAll(part, 0o700); err != nil {
			return err
		}
	}
	// Links come after the files, so that none is written through one. Folders get their modes last, from the bottom.
	for _, kind := range []fs.FileMode{0, fs.ModeSymlink, fs.ModeDir} {
		for _, file := range slices.Backward(files) {
			if file.Mode().Type() != kind {
				continue
			}
			if err := s.unpackFile(ctx, file, root); err != nil {
				return err
			}
		}
	}
	return syncDisk(dir)
}

func (s *Service) checkSpace(files []*zip.File, dir string) error {
	free, err := folder.Free(dir)
	if err != nil {
		return err
	}
	var total uint64
	for _, file := range files {
		if file.UncompressedSize64 > uint64(free)-total {
			return i18n.Errorf("it needs more space than the disk has left")
		}
		total += file.UncompressedSize64
	}
	s.expect(int64(total))
	return nil
}

func (s *Service) unpackFile(ctx context.Context, file *zip.File, root *os.Root) error {
	name := filepath.Clean(file.Name)
	if file.Mode().IsDir() {
		return errors.Join(root.MkdirAll(name, 0o700), root.Chmod(name, file.Mode().Perm()|0o500))
	}
	if err := root.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	content, err := file.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	if file.Mode().Type() == fs.ModeSymlink {
		// We read and delete attachments and replays by their paths, so those must lead nowhere else.
		if strings.HasPrefix(name, store.AttachmentsName+"/") || strings.HasPrefix(name, store.ReplaysName+"/") {
			return nil
		}
		target, err := io.ReadAll(io.LimitReader(content, unix.PathMax))
		return errors.Join(err, root.Symlink(string(target), name))
	}
	written, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(written, counted{content, s, ctx.Err})
	if err := errors.Join(err, written.Close()); err != nil || file.CreatorVersion>>8 != madeOnUnix {
		return err
	}
	return errors.Join(root.Chtimes(name, file.Modified, file.Modified), root.Chmod(name, file.Mode().Perm()))
}

// madeOnUnix marks a file of an archive that has a mode and a time. Those of release 0.1.0 have neither.
const madeOnUnix = 3

// syncDisk is much quicker than syncing each of many files.
func syncDisk(dir string) error {
	opened, err := os.Open(dir)
	if err != nil {
		return err
	}
	defer opened.Close()
	return unix.Syncfs(int(opened.Fd()))
}
