package snapshot

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/gob"
	"errors"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/google/renameio/v2"
)

// looks has the last look at each folder, which spares reading the files that have not changed since. They are in memory
// while there is work, and otherwise in files.
type looks struct {
	dir string

	mu     sync.Mutex
	latest map[string]*node
	// busy has a channel for each folder that is being looked at, which closes when that is over.
	busy map[string]chan struct{}
}

// savedLook is the form of a look in its file.
type savedLook struct {
	Folder string
	Top    savedNode
}

type savedNode struct {
	Entry  Entry
	Stamp  stamp
	Stored bool
	Rules  Hash
	Inside map[string]savedNode
}

func save(n *node) savedNode {
	saved := savedNode{Entry: n.Entry, Stamp: n.stamp, Stored: n.stored, Rules: n.rules, Inside: map[string]savedNode{}}
	for name, inner := range n.inside {
		saved.Inside[name] = save(inner)
	}
	return saved
}

func (saved savedNode) node() *node {
	n := &node{
		Entry:  saved.Entry,
		stamp:  saved.Stamp,
		stored: saved.Stored,
		rules:  saved.Rules,
		inside: map[string]*node{},
	}
	for name, inner := range saved.Inside {
		n.inside[name] = inner.node()
	}
	return n
}

func (l *looks) fileOf(folder string) string {
	return filepath.Join(l.dir, Hash(sha256.Sum256([]byte(folder))).String())
}

// readLook returns the zero value for a file that is missing or damaged, which only costs time.
func readLook(file string) (saved savedLook) {
	encoded, err := os.ReadFile(file)
	if err != nil || gob.NewDecoder(bytes.NewReader(encoded)).Decode(&saved) != nil {
		return savedLook{}
	}
	return saved
}

// await waits until nobody else looks at a folder.
func (l *looks) await(ctx context.Context, folder string) (release func(), err error) {
	l.mu.Lock()
	for l.busy[folder] != nil {
		other := l.busy[folder]
		l.mu.Unlock()
		select {
		case <-other:
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
		l.mu.Lock()
	}
	defer l.mu.Unlock()
	over := make(chan struct{})
	l.busy[folder] = over
	return func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.busy, folder)
		close(over)
	}, nil
}

// last is empty if there has been none.
func (l *looks) last(folder string) *node {
	l.mu.Lock()
	top := l.latest[folder]
	l.mu.Unlock()
	if top != nil {
		return top
	}
	return readLook(l.fileOf(folder)).Top.node()
}

func (l *looks) remember(folder string, top *node) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.latest[folder] = top
}

// rest moves those in memory to files.
func (l *looks) rest() (err error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for folder, top := range l.latest {
		var encoded bytes.Buffer
		encodeErr := gob.NewEncoder(&encoded).Encode(savedLook{folder, save(top)})
		err = errors.Join(err, encodeErr, os.MkdirAll(l.dir, 0o700))
		err = errors.Join(err, renameio.WriteFile(l.fileOf(folder), encoded.Bytes(), 0o600))
	}
	clear(l.latest)
	return err
}

// since forgets those that are older than a moment or whose folder has gone, and returns the snapshots of the rest. It
// comes after rest.
func (l *looks) since(moment time.Time) (tops []Entry, err error) {
	files, _ := os.ReadDir(l.dir) // it is not there at first
	for _, file := range files {
		path := filepath.Join(l.dir, file.Name())
		saved := readLook(path)
		_, folderErr := os.Stat(saved.Folder)
		if info, infoErr := file.Info(); infoErr == nil && folderErr == nil && info.ModTime().After(moment) {
			tops = append(tops, saved.Top.Entry)
			continue
		}
		err = errors.Join(err, os.Remove(path))
	}
	return tops, err
}

func (l *looks) forgetAll() {
	l.mu.Lock()
	defer l.mu.Unlock()
	clear(l.latest)
	_ = os.RemoveAll(l.dir) // if they stay, the next damaged copy leads here again
}
