package eca

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"omacrew/agents/driver/program"
)

const (
	keyLength   = 8
	searchDepth = 5
	searchLimit = time.Second
)

// cacheKey is the end of the name of a folder's cache, which begins with the folder's own name.
func cacheKey(folder string) string {
	digest := sha256.Sum256([]byte(folder))
	return base64.RawURLEncoding.EncodeToString(digest[:])[:keyLength]
}

// HistoryFolders implements [agents.Historian]. ECA keeps only a hash of each path, so this tries the folders below
// the person's home, nearest first, until it has them all or has looked for long enough.
func (a *Agent) HistoryFolders(ctx context.Context) []string {
	ctx, cancel := context.WithTimeout(ctx, searchLimit)
	defer cancel()
	caches := cachesWithChats(filepath.Join(baseFolders(a.Search.Env()).Cache, "eca"))
	found := map[string]time.Time{}
	level := []string{program.InHome(a.Search.Base, "")}
	for range searchDepth + 1 {
		var next []string
		for _, folder := range level {
			if len(found) == len(caches) || ctx.Err() != nil {
				break
			}
			if updated, ok := caches[cacheKey(folder)]; ok {
				found[folder] = updated
			}
			next = append(next, subfolders(folder)...)
		}
		level = next
	}
	return slices.SortedFunc(maps.Keys(found), func(a, b string) int { return found[b].Compare(found[a]) })
}

// subfolders enters a hidden folder only if it is .config, where people do edit projects.
func subfolders(folder string) (folders []string) {
	entries, _ := os.ReadDir(folder) // one that cannot be read holds nothing to offer
	for _, entry := range entries {
		name := entry.Name()
		if entry.IsDir() && name != "node_modules" && (name == ".config" || !strings.HasPrefix(name, ".")) {
			folders = append(folders, filepath.Join(folder, name))
		}
	}
	return folders
}

// cachesWithChats maps keys to the time of the last change. Older versions keep all chats in one file.
func cachesWithChats(root string) map[string]time.Time {
	caches := map[string]time.Time{}
	dirs, _ := os.ReadDir(root) // there is none until ECA has run
	for _, dir := range dirs {
		if len(dir.Name()) < keyLength {
			continue
		}
		key, files := dir.Name()[len(dir.Name())-keyLength:], []string{"db.transit.json"}
		chats, _ := os.ReadDir(filepath.Join(root, dir.Name(), "chats"))
		for _, chat := range chats {
			if !strings.HasPrefix(chat.Name(), "index.") {
				files = append(files, filepath.Join("chats", chat.Name()))
			}
		}
		for _, file := range files {
			info, err := os.Stat(filepath.Join(root, dir.Name(), file))
			if err == nil && info.ModTime().After(caches[key]) {
				caches[key] = info.ModTime()
			}
		}
	}
	return caches
}
