package computer_test

import (
	"log"
	"net"
	"os"
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"

	"omacrew/build-aux/testbed"
	"omacrew/computer"
)

// logLines receives what is logged, a line at a time.
type logLines chan string

func (l logLines) Write(line []byte) (int, error) {
	l <- string(line)
	return len(line), nil
}

// This is not parallel, because the limit on descriptors and the log belong to the whole process.
func TestTheDisplayOutlastsALackOfDescriptors(t *testing.T) {
	logged := make(logLines, 10)
	log.SetOutput(logged)
	defer log.SetOutput(os.Stderr)
	config := computer.Config{RuntimeDir: testbed.Dir(t)}
	c := computer.New(config)
	defer c.Close()
	must(t, c.ServeDisplay())

	socket, err := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	must(t, err)
	defer unix.Close(socket)
	withoutDescriptors(t, func() {
		must(t, unix.Connect(socket, &unix.SockaddrUnix{Name: config.Display()}))
		expectText(t, testbed.Receive(t, logged, "the failure to accept"), "too many open files")
	})

	// The test works for no Bot, so being turned away shows that a connection was accepted.
	expectText(t, testbed.Receive(t, logged, "the connection that waited"), "it works for no Bot")
	later, err := net.Dial("unix", config.Display())
	must(t, err)
	defer later.Close()
	expectText(t, testbed.Receive(t, logged, "a later connection"), "it works for no Bot")
}

// withoutDescriptors runs work while this process can open nothing. It goes around [unix.Setrlimit], after which Go
// would no longer give the programs of later tests their usual limit.
func withoutDescriptors(t *testing.T, work func()) {
	t.Helper()
	var usual unix.Rlimit
	must(t, unix.Getrlimit(unix.RLIMIT_NOFILE, &usual))
	setLimit := func(limit *unix.Rlimit) {
		_, _, errno := unix.RawSyscall6(
			unix.SYS_PRLIMIT64, 0, unix.RLIMIT_NOFILE, uintptr(unsafe.Pointer(limit)), 0, 0, 0,
		)
		if errno != 0 {
			t.Fatal(errno)
		}
	}
	setLimit(&unix.Rlimit{Cur: 0, Max: usual.Max})
	defer setLimit(&usual)
	work()
}
