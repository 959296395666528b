package crew_test

import (
	"bytes"
	"image"
	"image/jpeg"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"omacrew/agents/crew"
	"omacrew/store"
)

func (r *rig) writePNG(name string, width, height int) string {
	var transparent bytes.Buffer
	r.check(png.Encode(&transparent, image.NewNRGBA(image.Rect(0, 0, width, height))))
	return r.write(name, transparent.String())
}

// writeTiltedJPEG writes a wide picture that is to be shown tall.
func (r *rig) writeTiltedJPEG(name string, width, height int) string {
	const orientation6 = "\xff\xe1\x00\x22Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00"
	var photo bytes.Buffer
	r.check(jpeg.Encode(&photo, image.NewGray(image.Rect(0, 0, width, height)), nil))
	return r.write(name, photo.String()[:2]+orientation6+photo.String()[2:])
}

func TestPicturesReachTheModelUprightAndShrunk(t *testing.T) {
	r := newRig(t)
	files := []string{
		r.writeTiltedJPEG("photo.jpg", 3000, 300), must(filepath.Abs("testdata/wide.webp")), r.writePNG("logo.png", 40, 4000),
		r.writePNG("small.png", 30, 20), r.write("broken.png", "\x89PNG\r\n\x1a\nbroken"),
	}
	message := r.send("", "Look", files...)
	r.finish(message, store.TurnDone)

	var sizes []image.Point
	for i, data := range r.model.Last().Prompt().Pictures {
		seen, _, err := image.Decode(bytes.NewReader(data))
		r.check(err)
		sizes = append(sizes, seen.Bounds().Size())
		if _, _, _, alpha := seen.At(1, 1).RGBA(); (alpha == 0) != (i >= 2) {
			t.Errorf("%s has alpha %d", files[i], alpha)
		}
	}
	if !slices.Equal(sizes, []image.Point{{200, 2000}, {2000, 25}, {20, 2000}, {30, 20}}) {
		t.Errorf("the model saw %v", sizes)
	}
	for i, kept := range r.entries(message.Thread)[0].Attachments {
		if !bytes.Equal(must(os.ReadFile(kept.Path)), must(os.ReadFile(files[i]))) {
			t.Errorf("our copy of %s is not the original", kept.Name)
		}
		r.expectContains(r.model.Last().Prompt().Text, kept.Path)
	}
}

func TestAvatarsAreUploadedDuplicatedAndShuffled(t *testing.T) {
	r := newRig(t)
	_, err := crew.ReadAvatar(r.write("notes.png", "no picture"))
	r.expectError(err, "“notes.png” cannot be an avatar. It is not a PNG")

	square := must(crew.ReadAvatar(r.writeTiltedJPEG("me.jpg", 600, 400)))
	if size := must(png.DecodeConfig(bytes.NewReader(square))); size.Width != 256 || size.Height != 256 {
		t.Errorf("the avatar is %+v", size)
	}
	must(r.SetAvatar("Ada", square))
	ada := must(r.EditBot("Ada", func(bot *store.Bot) { bot.Pinned, bot.HideTools = true, true }))
	twin := must(r.DuplicateBot("Ada", func(bot *store.Bot) { bot.Name = "Twin" }))
	if !ada.HasPicture || ada.Avatar == r.bot.Avatar || !twin.HasPicture || twin.Pinned || !twin.HideTools || twin.Instructions != ada.Instructions {
		t.Errorf("Ada is %+v and her twin %+v", ada, twin)
	}
	drawn := must(r.DuplicateBot("Ada", func(bot *store.Bot) { bot.Name, bot.Avatar = "Drawn", store.NewAvatar() }))
	shuffled := must(r.EditBot("Ada", func(bot *store.Bot) { bot.Avatar = store.NewAvatar() }))
	for _, bot := range []store.Bot{drawn, shuffled} {
		if bot.HasPicture || bot != must(r.Bot(bot.ID)) {
			t.Errorf("got %+v, and the store has %+v", bot, must(r.Bot(bot.ID)))
		}
	}
	if !bytes.Equal(must(r.Picture(twin.Avatar)), square) {
		t.Error("the twin lost its picture")
	}
}
