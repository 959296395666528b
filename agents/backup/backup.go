// Package backup writes all that the person has in Omacrew to one file, brings that back, and keeps a daily copy of the
// database.
package backup

import (
	"io"
	"sync"
	"sync/atomic"

	"omacrew/agents/plugins/secrets"
	"omacrew/resources/i18n"
	"omacrew/store"
	"omacrew/store/bus"
)

// A backup is a ZIP file of this manifest, the database and some of the data folder's folders, under their own names.
const manifestName = "omacrew-backup.json"

var (
	smallParts = []string{store.AttachmentsName, store.SkillsName, store.SessionsName}
	largeParts = []string{store.WorkspaceName, store.CheckoutsName, store.ReplaysName}
)

type manifest struct {
	// DataDir and Home are where it was made. A backup of release 0.1.0 has only the first.
	DataDir string `json:"data_dir"`
	Home    string `json:"home"`
	// Parts are the folders that it holds besides the attachments, even if they were empty.
	Parts []string `json:"parts"`
}

// Config is what a Service is made from.
type Config struct {
	// DataDir is the data folder, and Home the person's.
	DataDir, Home string
	Vault         *secrets.Vault
	// Bus is told of progress.
	Bus *bus.Bus
	// Restart starts the app afresh, which puts a restored backup in place.
	Restart func()
}

// Service makes and restores backups, one at a time. It is safe for concurrent use, and needs no open store.
type Service struct {
	config  Config
	working sync.Mutex
	// done and total count the bytes of the work in progress.
	done, total atomic.Int64
}

// New returns a Service.
func New(config Config) *Service { return &Service{config: config} }

// Progress is how far a backup or a restore has got, in bytes. Total is zero while there is none. It never waits, and
// each further percent is announced as [bus.BackupProgressed].
func (s *Service) Progress() (done, total int64) {
	total = s.total.Load()
	return min(s.done.Load(), total), total
}

func (s *Service) begin() (end func(), err error) {
	if !s.working.TryLock() {
		return nil, i18n.Errorf("Another backup or restore is under way.")
	}
	return func() {
		s.expect(0)
		s.working.Unlock()
	}, nil
}

func (s *Service) expect(total int64) {
	s.done.Store(0)
	s.total.Store(total)
	s.config.Bus.Announce(bus.Event{Kind: bus.BackupProgressed})
}

// counted is a reader that adds to the Service's progress, and fails once its work is cancelled.
type counted struct {
	io.Reader
	service   *Service
	cancelled func() error
}

func (c counted) Read(into []byte) (int, error) {
	if err := c.cancelled(); err != nil {
		return 0, err
	}
	n, err := c.Reader.Read(into)
	done, total := c.service.done.Add(int64(n)), max(c.service.total.Load(), 1)
	if 100*done/total != 100*(done-int64(n))/total {
		c.service.config.Bus.Announce(bus.Event{Kind: bus.BackupProgressed})
	}
	return n, err
}
