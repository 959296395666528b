package main

import (
	"net"
	"os"

	"golang.org/x/sys/unix"
)

// mostDescriptors is how many the kernel lets one message carry.
const mostDescriptors = 253

// relayDisplay is the program in its role under [client.RelayArgument]. It returns when either side has hung up.
func relayDisplay() error {
	inherited, err := net.FileConn(os.Stdout)
	if err != nil {
		return err
	}
	program, ok := inherited.(*net.UnixConn)
	if !ok {
		return unix.ENOTSOCK
	}
	compositor, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: os.Getenv("WAYLAND_DISPLAY")})
	if err != nil {
		return err
	}
	hungUp := make(chan struct{}, 2)
	for _, ends := range [][2]*net.UnixConn{{program, compositor}, {compositor, program}} {
		go func() {
			forward(ends[0], ends[1])
			hungUp <- struct{}{}
		}()
	}
	<-hungUp
	return nil
}

// forward copies bytes and descriptors until from hangs up. A failed write does not end it: the other direction
// does, once it has delivered the last words of the side that left.
func forward(from, to *net.UnixConn) {
	data, control := make([]byte, 64<<10), make([]byte, unix.CmsgSpace(4*mostDescriptors))
	for {
		size, controlSize, _, _, err := from.ReadMsgUnix(data, control)
		if err != nil || size == 0 {
			return
		}
		if sent, _, err := to.WriteMsgUnix(data[:size], control[:controlSize], nil); err == nil && sent < size {
			_, _ = to.Write(data[sent:size])
		}
		closeDescriptors(control[:controlSize])
	}
}

func closeDescriptors(control []byte) {
	messages, _ := unix.ParseSocketControlMessage(control) // the kernel wrote them
	for _, message := range messages {
		descriptors, _ := unix.ParseUnixRights(&message)
		for _, fd := range descriptors {
			unix.Close(fd)
		}
	}
}
