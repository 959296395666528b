package view

import (
	"context"
	"image"
	"log/slog"

	"github.com/diamondburned/gotk4/pkg/gdk/v4"
	"github.com/diamondburned/gotk4/pkg/glib/v2"

	"omacrew/store"
	"omacrew/store/picture"
	"omacrew/ui/adw"
	"omacrew/ui/avatar"
)

// avatarsKept bounds the cache, which shuffling would otherwise fill for good.
const avatarsKept = 256

type avatarKey struct {
	seed       string
	hasPicture bool
	pixels     int
}

// Texture makes a small picture, which must not change afterwards, into a texture. Any goroutine may call it.
//
// The pixels stay in Go's heap. Copies would leave holes in the malloc arena of each thread that made one.
func Texture(from *image.NRGBA) *gdk.MemoryTexture {
	if from.Bounds().Empty() { // which a file may claim, and GDK refuses
		from = image.NewNRGBA(image.Rect(0, 0, 1, 1))
	}
	size := from.Bounds().Size()
	return gdk.NewMemoryTexture(size.X, size.Y, gdk.MemoryR8G8B8A8, glib.NewBytesWithGo(from.Pix), uint(from.Stride))
}

// Avatar shows a Bot's avatar in an AdwAvatar.
type Avatar struct {
	context *Context
	widget  adw.Avatar
	shown   avatarKey
}

// NewAvatar takes charge of the widget's picture.
func NewAvatar(c *Context, widget adw.Avatar) *Avatar { return &Avatar{context: c, widget: widget} }

// Show shows the Bot's own picture, or else the one drawn from its seed.
func (a *Avatar) Show(bot store.Bot) {
	SetClass(a.widget, "full-access", bot.FullAccess)
	key := avatarKey{
		seed:       bot.Avatar,
		hasPicture: bot.HasPicture,
		pixels:     2 * a.widget.Size(),
	} // sharp on a HiDPI display
	if key == a.shown {
		return
	}
	a.shown = key
	texture := a.context.avatars[key]
	if texture != nil {
		a.widget.SetCustomImage(texture)
		return
	}
	Async(a.context, func(context.Context) (*gdk.MemoryTexture, error) {
		return Texture(a.context.drawAvatar(key)), nil
	}, func(texture *gdk.MemoryTexture, _ error) {
		if len(a.context.avatars) >= avatarsKept {
			clear(a.context.avatars)
		}
		a.context.avatars[key] = texture
		if a.shown == key {
			a.widget.SetCustomImage(texture)
		}
	})
}

// drawAvatar runs off the main thread. A picture that cannot be read gives way to the drawn one.
func (c *Context) drawAvatar(key avatarKey) *image.NRGBA {
	if key.hasPicture {
		own, err := c.readPicture(key)
		if err == nil {
			return own
		}
		slog.Warn("could not read a Bot's picture", "error", err)
	}
	return avatar.Draw(key.seed, key.pixels)
}

func (c *Context) readPicture(key avatarKey) (*image.NRGBA, error) {
	encoded, err := c.services.Store.Picture(key.seed)
	if err != nil {
		return nil, err
	}
	return picture.DecodeSquare(encoded, key.pixels)
}

// ShowTexture shows a picture that is no Bot's yet.
func (a *Avatar) ShowTexture(texture *gdk.MemoryTexture) {
	a.shown = avatarKey{}
	a.widget.SetCustomImage(texture)
}
