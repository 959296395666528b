package wayland

import (
	"bufio"
	"context"
	"errors"
	"io"
	"net"
	"os"
	"sync"

	"golang.org/x/sys/unix"
)

const (
	// maxBatch is about the most that is sent on in one piece. It is the size of libwayland's own buffers.
	maxBatch = 4096
	// maxWaitingFiles bounds the descriptors that a program can leave with us.
	maxWaitingFiles = 4 * maxFiles
)

// Relay carries an app's connection to the compositor, and lets through only what an ordinary window needs. The app
// cannot capture the screen, make input, see other windows, or read the clipboard except to paste. Only with
// fullscreen may it ask for that, which takes the focus.
//
// Relay returns when either side has hung up or ctx has ended, with both connections closed. The error says which rule
// the app has broken, if any.
func Relay(ctx context.Context, app, compositor *net.UnixConn, fullscreen bool) error {
	hangUp := func() {
		app.Close()
		compositor.Close()
	}
	defer context.AfterFunc(ctx, hangUp)()
	g := newGuard(fullscreen)
	var events sync.WaitGroup
	defer events.Wait()
	defer hangUp()
	events.Go(func() {
		defer hangUp()
		_ = carry(compositor, app, g.passEvent) // the compositor breaks no rule
	})
	err := carry(app, compositor, g.passRequest)
	if _, isOfSocket := errors.AsType[*net.OpError](err); isOfSocket || errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

// batch is messages on their way, with their descriptors.
type batch struct {
	wire  []byte
	files []int
}

// flush ignores a failure. The other direction ends the relay, once it has delivered the last words of the side that
// has left.
func (b *batch) flush(to *net.UnixConn) {
	var rights []byte
	if len(b.files) > 0 {
		rights = unix.UnixRights(b.files...)
	}
	if len(b.wire) > 0 {
		if sent, _, err := to.WriteMsgUnix(b.wire, rights, nil); err == nil && sent < len(b.wire) {
			_, _ = to.Write(b.wire[sent:])
		}
	}
	for _, fd := range b.files {
		unix.Close(fd)
	}
	b.wire, b.files = b.wire[:0], nil
}

// carry reads messages until that fails, and sends on what pass adds to the batch.
func carry(from, to *net.UnixConn, pass func(message, *fileQueue, *batch) error) error {
	files := &fileQueue{socket: from}
	defer files.close()
	var out batch
	defer out.flush(to)
	for reader := bufio.NewReader(boundedFiles{files}); ; {
		m, err := readMessage(reader)
		if err == nil {
			err = pass(m, files, &out)
		}
		if err != nil {
			return err
		}
		if reader.Buffered() == 0 || len(out.files) > 0 || len(out.wire) >= maxBatch {
			out.flush(to)
		}
	}
}

type boundedFiles struct{ *fileQueue }

func (b boundedFiles) Read(data []byte) (int, error) {
	if len(b.waiting) > maxWaitingFiles {
		return 0, errors.New("it sends descriptors that no request takes")
	}
	return b.fileQueue.Read(data)
}

// openNowhere returns a descriptor that swallows what is written to it.
func openNowhere() (int, error) {
	fd, err := unix.Open(os.DevNull, unix.O_WRONLY|unix.O_CLOEXEC, 0)
	return fd, os.NewSyscallError("open", err)
}
