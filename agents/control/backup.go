package control

import (
	"omacrew/agents/backup"
	"omacrew/agents/control/client"
	"omacrew/agents/disk"
)

func (s *Server) handleBackups() {
	tightening(s, client.Backup, func(c *call, to client.BackupFile) (client.MadeBackup, error) {
		made, err := s.Backups.BackUp(c, to.File, to.Small)
		return client.MadeBackup{File: to.File, Size: made.Size, Lacks: made.Lacks}, err
	})
	granting(s, client.Restore, func(c *call, from client.BackupFile) (client.Restored, error) {
		restored, err := s.Backups.Restore(c, c.actor, from.File)
		return WireRestored(from.File, restored), err
	})
	reading(s, client.GetProgress, func(*call, client.None) (progress client.Progress, _ error) {
		progress.Done, progress.Total = s.Backups.Progress()
		return progress, nil
	})
	reading(s, client.ListDisk, func(*call, client.None) ([]client.DiskUse, error) {
		return each(s.Disk.Uses(), func(use disk.Use) client.DiskUse {
			return client.DiskUse{Name: use.Name, Title: use.Title, Size: use.Size, Clearable: use.Loss != ""}
		}), nil
	})
	tightening(s, client.ClearDisk, func(_ *call, use client.DiskUse) (client.None, error) {
		return client.None{}, s.Disk.Clear(use.Name)
	})
}

// WireRestored is the answer to a restore from that file.
func WireRestored(file string, restored backup.Restored) client.Restored {
	return client.Restored{
		File:            file,
		HeldMessages:    restored.HeldMessages,
		StoppedWorkers:  restored.StoppedWorkers,
		PausedSchedules: restored.PausedSchedules,
		SignIns:         restored.SignIns,
		MissingFolders:  restored.MissingFolders,
		Notes:           restored.Notes(),
	}
}
