package wayland

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"

	"github.com/klauspost/compress/zlib"
)

// Pixel formats of wl_shm. Their names give the channels of a little-endian word from the top down.
const (
	argb8888 = 0
	xrgb8888 = 1
	abgr8888 = 0x34324241
	xbgr8888 = 0x34324258
)

// layout says how pixels lie in a buffer.
type layout struct {
	format                uint32
	width, height, stride int
}

type picture struct {
	layout
	pixels     []byte
	upsideDown bool
}

// png encodes 8-bit RGB without row filters. Choosing filters is most of the time that image/png takes, and
// gains little on flat colour and text.
func (p picture) png() ([]byte, error) {
	var red, blue int
	switch p.format {
	case argb8888, xrgb8888:
		red = 2
	case abgr8888, xbgr8888:
		blue = 2
	default:
		return nil, fmt.Errorf("pixel format %#x is not supported", p.format)
	}

	var data bytes.Buffer
	deflate, err := zlib.NewWriterLevel(&data, zlib.BestSpeed)
	if err != nil {
		return nil, err
	}
	row := make([]byte, 1+3*p.width) // the first byte stays 0, for no filter
	for y := range p.height {
		if p.upsideDown {
			y = p.height - 1 - y
		}
		from, to := p.pixels[y*p.stride:][:4*p.width], row[1:]
		for ; len(from) >= 4 && len(to) >= 3; from, to = from[4:], to[3:] {
			to[0], to[1], to[2] = from[red&3], from[1], from[blue&3] // the masks spare bounds checks
		}
		if _, err := deflate.Write(row); err != nil {
			return nil, err
		}
	}
	if err := deflate.Close(); err != nil {
		return nil, err
	}

	const bitDepth, trueColour = 8, 2
	header := binary.BigEndian.AppendUint32(nil, uint32(p.width))
	header = binary.BigEndian.AppendUint32(header, uint32(p.height))
	file := appendChunk([]byte("\x89PNG\r\n\x1a\n"), "IHDR", append(header, bitDepth, trueColour, 0, 0, 0))
	file = appendChunk(file, "IDAT", data.Bytes())
	return appendChunk(file, "IEND", nil), nil
}

func appendChunk(file []byte, name string, data []byte) []byte {
	file = binary.BigEndian.AppendUint32(file, uint32(len(data)))
	start := len(file)
	file = append(append(file, name...), data...)
	return binary.BigEndian.AppendUint32(file, crc32.ChecksumIEEE(file[start:]))
}
