package client

import (
	"crypto/sha256"
	"fmt"
	"os"
	"os/user"
	"path/filepath"
	"syscall"

	"omacrew/resources/xdg"
)

// maxRuntimePath leaves room below the runtime folder for sockets, whose paths are limited to 107 bytes.
const maxRuntimePath = 64

// Paths says where one instance of Omacrew keeps its files.
type Paths struct {
	// Data is worth a backup, State holds logs, and Runtime holds sockets and goes when the app does.
	Data, State, Runtime string
}

// Locate follows OMACREW_HOME, or else the XDG folders. It works in a bare environment too.
func Locate() (Paths, error) {
	var paths Paths
	if root := os.Getenv("OMACREW_HOME"); root != "" {
		root, err := filepath.Abs(root)
		if err != nil {
			return paths, err
		}
		paths = Paths{filepath.Join(root, "data"), filepath.Join(root, "state"), filepath.Join(root, "run")}
	} else {
		home, err := homeDir()
		if err != nil {
			return paths, err
		}
		base := xdg.Resolve(os.Environ(), home)
		paths = Paths{
			Data:    filepath.Join(base.Data, "omacrew"),
			State:   filepath.Join(base.State, "omacrew"),
			Runtime: filepath.Join(base.Runtime, "omacrew"),
		}
		if _, err := os.Stat(base.Runtime); err != nil { // no login session
			paths.Runtime = filepath.Join(paths.State, "run")
		}
		if socket := os.Getenv(SocketVariable); socket != "" { // as in a sandbox, which has another runtime folder
			paths.Runtime = filepath.Dir(socket)
		}
	}
	if len(paths.Runtime) > maxRuntimePath {
		digest := sha256.Sum256([]byte(paths.Runtime))
		paths.Runtime = fmt.Sprintf("/tmp/omacrew-%x", digest[:8])
	}
	return paths, nil
}

func homeDir() (string, error) {
	if home, err := os.UserHomeDir(); err == nil {
		return home, nil
	}
	account, err := user.Current()
	if err != nil {
		return "", err
	}
	return account.HomeDir, nil
}

// SocketName is the name of the control socket in the runtime folder.
const SocketName = "control.sock"

// Socket is the control socket.
func (p Paths) Socket() string { return filepath.Join(p.Runtime, SocketName) }

// Log is the app's log.
func (p Paths) Log() string { return filepath.Join(p.State, "omacrew.log") }

// PauseFile exists while all Bots are paused.
func (p Paths) PauseFile() string { return filepath.Join(p.Data, "paused") }

// CheckOwner refuses a folder of another user's, as one in /tmp could be.
func CheckOwner(dir string) error {
	info, err := os.Stat(dir)
	if err == nil && int(info.Sys().(*syscall.Stat_t).Uid) != os.Getuid() {
		err = fmt.Errorf("%s belongs to another user", dir)
	}
	return err
}
