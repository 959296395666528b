package client

// The verbs for backups and for the disk.
const (
	Backup Verb[BackupFile, MadeBackup] = "backup"
	// Restore answers once the backup has been checked. The app then starts afresh.
	Restore     Verb[BackupFile, Restored] = "restore"
	GetProgress Verb[None, Progress]       = "backup.progress"
	ListDisk    Verb[None, []DiskUse]      = "disk.list"
	ClearDisk   Verb[DiskUse, None]        = "disk.clear"
)

// BackupFile has an absolute path. Small leaves the large parts out of a backup that is made.
type BackupFile struct {
	File  string `json:"file"`
	Small bool   `json:"small,omitempty"`
}

// MadeBackup has a sentence on each thing that it Lacks. Size is in bytes.
type MadeBackup struct {
	File  string   `json:"file"`
	Size  int64    `json:"size"`
	Lacks []string `json:"lacks"`
}

// Restored is what a restore has left for the person to do. Notes says all of it in sentences.
type Restored struct {
	File            string   `json:"file"`
	HeldMessages    int      `json:"held_messages"`
	StoppedWorkers  int      `json:"stopped_workers"`
	PausedSchedules []string `json:"paused_schedules,omitempty"`
	SignIns         []string `json:"sign_ins,omitempty"`
	MissingFolders  []string `json:"missing_folders,omitempty"`
	Notes           []string `json:"notes,omitempty"`
}

// Progress counts the bytes of a backup or a restore. Total is zero while there is none.
type Progress struct {
	Done  int64 `json:"done"`
	Total int64 `json:"total"`
}

// DiskUse is one kind of file that Omacrew keeps. Size is in bytes.
type DiskUse struct {
	Name      string `json:"name"`
	Title     string `json:"title"`
	Size      int64  `json:"size"`
	Clearable bool   `json:"clearable"`
}
