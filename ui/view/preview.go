package view

import (
	"context"
	"image"
	"runtime/debug"

	"github.com/diamondburned/gotk4/pkg/gdk/v4"
)

// decoders limits how many pictures are decoded at once, since each may take hundreds of megabytes.
var decoders = make(chan struct{}, 2)

// releaseDecoder gives that memory back after the last picture. Left to itself, Go would keep it for minutes.
func releaseDecoder() {
	<-decoders
	if len(decoders) == 0 {
		debug.FreeOSMemory()
	}
}

// Preview decodes a picture in a goroutine, and then calls show unless that has failed or been cancelled.
func Preview(c *Context, decode func() (*image.NRGBA, error), show func(*gdk.MemoryTexture)) context.CancelFunc {
	return Async(c, func(ctx context.Context) (*gdk.MemoryTexture, error) {
		select {
		case decoders <- struct{}{}:
			defer releaseDecoder()
		case <-ctx.Done():
			return nil, ctx.Err()
		}
		decoded, err := decode()
		if err != nil {
			return nil, err
		}
		return Texture(decoded), nil
	}, func(texture *gdk.MemoryTexture, err error) {
		if err == nil {
			show(texture)
		}
	})
}
