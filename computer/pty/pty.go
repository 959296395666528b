// Package pty opens pseudo-terminals.
package pty

import (
	"errors"
	"os"
	"strconv"

	"golang.org/x/sys/unix"
)

// Size is that of a terminal, in characters.
type Size struct{ Columns, Rows uint16 }

// Open returns the two ends of a new terminal. Closing outer interrupts its reads and writes. Inner is for a program,
// and does not become our own controlling terminal.
func Open(size Size) (outer, inner *os.File, err error) {
	outer, err = os.OpenFile("/dev/ptmx", os.O_RDWR|unix.O_NOCTTY, 0)
	if err != nil {
		return nil, nil, err
	}
	var number uint32
	err = control(outer, func(fd int) (err error) {
		number, err = unix.IoctlGetUint32(fd, unix.TIOCGPTN)
		return errors.Join(err, unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0), setSize(fd, size))
	})
	if err == nil {
		inner, err = os.OpenFile("/dev/pts/"+strconv.Itoa(int(number)), os.O_RDWR|unix.O_NOCTTY, 0)
	}
	if err != nil {
		outer.Close()
		return nil, nil, err
	}
	return outer, inner, nil
}

// Resize changes the size of a terminal, which tells the program in it.
func Resize(outer *os.File, size Size) error {
	return control(outer, func(fd int) error { return setSize(fd, size) })
}

func setSize(fd int, size Size) error {
	return unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Col: size.Columns, Row: size.Rows})
}

// control avoids [os.File.Fd], after which a read could no longer be interrupted.
func control(file *os.File, call func(fd int) error) error {
	raw, err := file.SyscallConn()
	if err != nil {
		return err
	}
	var callErr error
	err = raw.Control(func(fd uintptr) { callErr = call(int(fd)) })
	return errors.Join(err, callErr)
}
