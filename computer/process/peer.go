package process

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"syscall"

	"golang.org/x/sys/unix"
)

// diallerName is the argv[0] that makes a program connect its standard input to the socket in its argument.
const diallerName = "crew-dialler"

func init() {
	if len(os.Args) == 2 && os.Args[0] == diallerName {
		if err := unix.Connect(0, &unix.SockaddrUnix{Name: os.Args[1]}); err != nil {
			fmt.Print(err)
			syscall.Exit(1)
		}
		syscall.Exit(0)
	}
}

// DialAsAnother connects to a Unix socket so that the server sees a process id that is not ours, and returns that.
// A server that knows its clients only by that id can then tell our connections apart. The process has already ended.
func DialAsAnother(socket string) (conn *net.UnixConn, pid int, err error) {
	fd, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return nil, 0, os.NewSyscallError("socket", err)
	}
	file := os.NewFile(uintptr(fd), socket)
	defer file.Close()
	dialler := &exec.Cmd{Path: supervisorProgram(), Args: []string{diallerName, socket}, Env: []string{}, Stdin: file}
	if printed, err := dialler.Output(); err != nil {
		return nil, 0, fmt.Errorf("connect to %s: %w: %s", socket, err, printed)
	}
	connected, err := net.FileConn(file)
	if err != nil {
		return nil, 0, err
	}
	return connected.(*net.UnixConn), dialler.Process.Pid, nil
}

// Peer returns the id of the process that made the other end of a connection.
func Peer(conn *net.UnixConn) (int, error) {
	raw, err := conn.SyscallConn()
	if err != nil {
		return 0, err
	}
	var credentials *unix.Ucred
	controlErr := raw.Control(func(fd uintptr) {
		credentials, err = unix.GetsockoptUcred(int(fd), unix.SOL_SOCKET, unix.SO_PEERCRED)
	})
	if controlErr != nil {
		return 0, controlErr
	}
	if err != nil {
		return 0, err
	}
	return int(credentials.Pid), nil
}
