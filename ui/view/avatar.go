package view

import (
	"context"
	"image"
	"log/slog"
	"slices"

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
	// faces has that of a Bot, or those of a Group's members.
	faces  [6]face
	pixels int
}

type face struct {
	seed       string
	hasPicture bool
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

// Show shows the Bot's own picture, or else the one drawn from its seed. For a Group it shows those of its members.
func (a *Avatar) Show(bot store.Bot) {
	SetClass(a.widget, "full-access", bot.FullAccess)
	key := avatarKey{pixels: 2 * a.widget.Size()} // sharp on a HiDPI display
	key.faces[0] = face{bot.Avatar, bot.HasPicture}
	for i, member := range bot.Members[:min(len(bot.Members), len(key.faces))] {
		key.faces[i] = face{member.Avatar, member.HasPicture}
	}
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

// drawAvatar runs off the main thread.
func (c *Context) drawAvatar(key avatarKey) *image.NRGBA {
	faces := slices.DeleteFunc(key.faces[:], func(f face) bool { return f.seed == "" })
	if len(faces) < 2 {
		return c.drawFace(key.faces[0], key.pixels)
	}
	side := avatar.ClusterSize(len(faces), key.pixels)
	return avatar.Cluster(Each(faces, func(f face) *image.NRGBA { return c.drawFace(f, side) }), key.pixels)
}

// drawFace lets a picture that cannot be read give way to the drawn one.
func (c *Context) drawFace(f face, pixels int) *image.NRGBA {
	if f.hasPicture {
		own, err := c.readPicture(f.seed, pixels)
		if err == nil {
			return own
		}
		slog.Warn("could not read a Bot's picture", "error", err)
	}
	return avatar.Draw(f.seed, pixels)
}

func (c *Context) readPicture(seed string, pixels int) (*image.NRGBA, error) {
	encoded, err := c.services.Store.Picture(seed)
	if err != nil {
		return nil, err
	}
	return picture.DecodeSquare(encoded, pixels)
}

// ShowTexture shows a picture that is no Bot's yet.
func (a *Avatar) ShowTexture(texture *gdk.MemoryTexture) {
	a.shown = avatarKey{}
	a.widget.SetCustomImage(texture)
}
