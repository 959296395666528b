package wayland

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// object is the id of a protocol object on one connection.
type object uint32

const headerSize = 8

var errShortMessage = errors.New("a message is shorter than its arguments")

// message is a request or an event. Every argument is one or more 32-bit words.
type message struct {
	object object
	opcode uint16
	body   []byte
}

func request(to object, opcode uint16, words ...uint32) message {
	return message{object: to, opcode: opcode}.withWords(words...)
}

func (m message) withWords(words ...uint32) message {
	for _, word := range words {
		m.body = binary.NativeEndian.AppendUint32(m.body, word)
	}
	return m
}

// withString adds a length that counts the closing NUL, then the bytes, padded to whole words.
func (m message) withString(s string) message {
	m = m.withWords(uint32(len(s) + 1))
	m.body = append(append(m.body, s...), make([]byte, 4-len(s)%4)...)
	return m
}

func (m message) appendTo(wire []byte) []byte {
	wire = binary.NativeEndian.AppendUint32(wire, uint32(m.object))
	wire = binary.NativeEndian.AppendUint32(wire, uint32(headerSize+len(m.body))<<16|uint32(m.opcode))
	return append(wire, m.body...)
}

func readMessage(r io.Reader) (message, error) {
	var header [headerSize]byte
	if _, err := io.ReadFull(r, header[:]); err != nil {
		return message{}, err
	}
	sizeAndOpcode := binary.NativeEndian.Uint32(header[4:])
	size := int(sizeAndOpcode >> 16)
	if size < headerSize || size%4 != 0 {
		return message{}, fmt.Errorf("a message claims to be %d bytes long", size)
	}
	m := message{object(binary.NativeEndian.Uint32(header[:])), uint16(sizeAndOpcode), make([]byte, size-headerSize)}
	_, err := io.ReadFull(r, m.body)
	return m, err
}

// arguments reads a message's body in order. Past the end it yields zero values and sets err.
type arguments struct {
	rest []byte
	err  error
}

func (a *arguments) word() uint32 {
	if len(a.rest) < 4 {
		a.err = errShortMessage
		return 0
	}
	word := binary.NativeEndian.Uint32(a.rest)
	a.rest = a.rest[4:]
	return word
}

func (a *arguments) string() string {
	length := uint64(a.word())
	padded := (length + 3) &^ 3
	if padded > uint64(len(a.rest)) {
		a.err = errShortMessage
		return ""
	}
	s := string(a.rest[:max(length, 1)-1])
	a.rest = a.rest[padded:]
	return s
}
