package bots_test

import (
	"bytes"
	"image"
	"image/jpeg"
	"image/png"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"omacrew/agents/agenttest/crewtest"
	"omacrew/agents/bots"
	"omacrew/agents/grant/granttest"
	"omacrew/store"
)

func writePNG(r *crewtest.Rig, name string, width, height int) string {
	var transparent bytes.Buffer
	r.Check(png.Encode(&transparent, image.NewNRGBA(image.Rect(0, 0, width, height))))
	return r.Write(name, transparent.String())
}

// writeTiltedJPEG writes a wide picture that is to be shown tall.
func writeTiltedJPEG(r *crewtest.Rig, name string, width, height int) string {
	const orientation6 = "\xff\xe1\x00\x22Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00"
	var photo bytes.Buffer
	r.Check(jpeg.Encode(&photo, image.NewGray(image.Rect(0, 0, width, height)), nil))
	return r.Write(name, photo.String()[:2]+orientation6+photo.String()[2:])
}

func TestPicturesReachTheModelUprightAndShrunk(t *testing.T) {
	r := crewtest.New(t)
	files := []string{
		writeTiltedJPEG(r, "photo.jpg", 3000, 300),
		must(filepath.Abs("testdata/wide.webp")),
		writePNG(r, "logo.png", 40, 4000),
		writePNG(r, "small.png", 30, 20),
		r.Write("broken.png", "\x89PNG\r\n\x1a\nbroken"),
	}
	message := r.Send("", "Look", files...)
	r.Finish(message, store.TurnDone)

	var sizes []image.Point
	for i, data := range r.Model.Last().Prompt().Pictures {
		seen, _, err := image.Decode(bytes.NewReader(data))
		r.Check(err)
		sizes = append(sizes, seen.Bounds().Size())
		if _, _, _, alpha := seen.At(1, 1).RGBA(); (alpha == 0) != (i >= 2) {
			t.Errorf("%s has alpha %d", files[i], alpha)
		}
	}
	if !slices.Equal(sizes, []image.Point{{200, 2000}, {2000, 25}, {20, 2000}, {30, 20}}) {
		t.Errorf("the model saw %v", sizes)
	}
	for i, kept := range r.Entries(message.Thread)[0].Attachments {
		if !bytes.Equal(must(os.ReadFile(kept.Path)), must(os.ReadFile(files[i]))) {
			t.Errorf("our copy of %s is not the original", kept.Name)
		}
		r.ExpectContains(r.Model.Last().Prompt().Text, kept.Path)
	}
}

func TestAvatarsAreUploadedDuplicatedAndShuffled(t *testing.T) {
	r := crewtest.New(t)
	_, err := bots.ReadAvatar(r.Write("notes.png", "no picture"))
	r.ExpectError(err, "“notes.png” cannot be an avatar. It is not a PNG")

	square := must(bots.ReadAvatar(writeTiltedJPEG(r, "me.jpg", 600, 400)))
	if size := must(png.DecodeConfig(bytes.NewReader(square))); size.Width != 256 || size.Height != 256 {
		t.Errorf("the avatar is %+v", size)
	}
	must(r.Bots.SetAvatar("Ada", square))
	ada := must(r.Bots.EditBot(granttest.Person, "Ada", func(bot *store.Bot) {
		bot.Pinned, bot.HideTools = true, true
	}))
	twin := must(r.Bots.DuplicateBot(granttest.Person, "Ada", func(bot *store.Bot) { bot.Name = "Twin" }))
	if !ada.HasPicture || ada.Avatar == r.Bot.Avatar || !twin.HasPicture || twin.Pinned || !twin.HideTools ||
		twin.Instructions != ada.Instructions {
		t.Errorf("Ada is %+v and her twin %+v", ada, twin)
	}
	drawn := must(r.Bots.DuplicateBot(granttest.Person, "Ada", func(bot *store.Bot) {
		bot.Name, bot.Avatar = "Drawn", store.NewAvatar()
	}))
	shuffled := must(r.Bots.EditBot(granttest.Person, "Ada", func(bot *store.Bot) { bot.Avatar = store.NewAvatar() }))
	for _, bot := range []store.Bot{drawn, shuffled} {
		if bot.HasPicture || !reflect.DeepEqual(bot, must(r.Store.Bot(bot.ID))) {
			t.Errorf("got %+v, and the store has %+v", bot, must(r.Store.Bot(bot.ID)))
		}
	}
	if !bytes.Equal(must(r.Store.Picture(twin.Avatar)), square) {
		t.Error("the twin lost its picture")
	}
}
