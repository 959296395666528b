package control

import (
	"os"
	"path/filepath"

	"omacrew/agents/control/client"
	"omacrew/resources/i18n"
	"omacrew/store"
)

func (s *Server) handleBackups() {
	handle(s, client.Backup, func(_ *call, to client.BackupFile) (client.BackupFile, error) {
		if info, err := os.Stat(to.File); err == nil && !info.Mode().IsRegular() {
			return to, i18n.Errorf("“%s” is not a file. Name one, such as omacrew.zip.", to.File)
		}
		if err := s.Crew.Backup(to.File); err != nil {
			return to, i18n.Errorf("The backup could not be written: %w", err)
		}
		return to, nil
	})
	handle(s, client.Restore, func(c *call, from client.BackupFile) (client.BackupFile, error) {
		// It brings back the permissions that it was made with.
		if err := s.mayGrantBesideCrew(c); err != nil {
			return from, err
		}
		err := store.StageRestore(filepath.Dir(s.Crew.Path()), from.File)
		if err == nil {
			s.Restart()
		}
		return from, err
	})
}
