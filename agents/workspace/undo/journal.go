package undo

import (
	"bytes"
	"crypto/rand"
	"encoding/gob"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/google/renameio/v2"

	"omacrew/agents/workspace/snapshot"
)

// Journal is an undo that has been decided on. Its file stays until [Journal.Finish], so after a crash [Resume] finds it,
// and [Journal.Run] goes on where it was.
type Journal struct {
	Folder string
	Plan   Plan
	// Purpose is what the caller will need to know, should it have to go on after a crash.
	Purpose []byte
	// Scratch is the name under which each file is written, beside the one that it then replaces.
	Scratch string

	store *snapshot.Store
	file  string
	// pause is called before each thing that is done to the folder, and fails in its place. Tests set it.
	pause func() error
}

// Begin writes the journal of a plan to a file. By then, all that the plan replaces or needs is safely in the store.
func Begin(store *snapshot.Store, file, folder string, plan Plan, purpose []byte) (*Journal, error) {
	j := &Journal{
		Folder:  folder,
		Plan:    plan,
		Purpose: purpose,
		Scratch: ".omacrew-undo-" + rand.Text(),
		store:   store,
		file:    file,
	}
	for _, entry := range j.Contents() {
		if _, err := store.Read(entry.Hash); err != nil {
			return nil, err
		}
	}
	if err := store.Sync(); err != nil {
		return nil, err
	}
	var encoded bytes.Buffer
	if err := gob.NewEncoder(&encoded).Encode(j); err != nil { // JSON would spoil a name that is not UTF-8
		return nil, err
	}
	if err := renameio.WriteFile(file, encoded.Bytes(), 0o600); err != nil {
		return nil, err
	}
	dir, err := os.Open(filepath.Dir(file))
	if err != nil {
		return nil, err
	}
	defer dir.Close()
	return j, dir.Sync()
}

// Resume returns the Journal in a file, or nil if there is none.
func Resume(store *snapshot.Store, file string) (*Journal, error) {
	encoded, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	j := &Journal{store: store, file: file}
	return j, gob.NewDecoder(bytes.NewReader(encoded)).Decode(j)
}

// Contents lists the files and links that the undo replaces or writes. They must be kept for as long as it may be redone.
func (j *Journal) Contents() (entries []snapshot.Entry) {
	for _, step := range j.Plan.Steps {
		entries = append(entries, step.Before, step.After)
	}
	return slices.DeleteFunc(entries, func(entry snapshot.Entry) bool { return !entry.HasContent() })
}

// Finish deletes the journal. Call it once the Outcome has been stored.
func (j *Journal) Finish() error { return os.Remove(j.file) }
