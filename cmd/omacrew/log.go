package main

import (
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"runtime/debug"

	"gopkg.in/natefinch/lumberjack.v2"

	"omacrew/agents/control/client"
)

const (
	logMegabytes = 5
	oldLogsKept  = 2
	reportsKept  = 5
)

// startLog sends slog, and with it GLib's messages, to the log file.
func startLog(paths client.Paths) error {
	if err := os.MkdirAll(paths.State, 0o700); err != nil {
		return err
	}
	file := &lumberjack.Logger{Filename: paths.Log(), MaxSize: logMegabytes, MaxBackups: oldLogsKept}
	slog.SetDefault(slog.New(slog.NewTextHandler(file, nil)))
	return nil
}

// catchCrashes has Go write a report if this run panics or crashes. It returns the one that the run before has left.
func catchCrashes(paths client.Paths) (report string, err error) {
	latest := filepath.Join(paths.State, "crash.txt")
	if info, err := os.Stat(latest); err == nil && info.Size() > 0 {
		report = filepath.Join(paths.State, "crash-"+info.ModTime().UTC().Format("20060102T150405Z")+".txt")
		if err := os.Rename(latest, report); err != nil {
			return "", err
		}
		slog.Warn("the last run crashed", "report", report)
		reports, _ := fs.Glob(os.DirFS(paths.State), "crash-*.txt") // the pattern is valid
		for _, old := range reports[:max(len(reports)-reportsKept, 0)] {
			_ = os.Remove(filepath.Join(paths.State, old)) // it goes next time
		}
	}
	file, err := os.OpenFile(latest, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return report, err
	}
	defer file.Close()
	return report, debug.SetCrashOutput(file, debug.CrashOptions{})
}
