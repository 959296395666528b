package main_test

import (
	"bytes"
	"image"
	"image/png"
	"testing"

	"omacrew/agents/agenttest/apptest"
	"omacrew/build-aux/testbed"
)

func TestCreateEditAndDeleteABot(t *testing.T) {
	r := newRig(t)
	r.Start("--headless")
	created := apptest.Decode[bot](t, r.Pipe("Be brief.\r\nBe kind.\r\n",
		"bot", "create", "R&D <b>", "--agent", "pi", "--instructions", "-", "--model", "m", "--json").Stdout)
	if created.ID == "" || created != (bot{created.ID, "R&D <b>", "Be brief.\nBe kind.", "m"}) {
		t.Fatalf("created %+v", created)
	}
	r.expectFailure(r.Run("bot", "create", "r&d <B>", "--agent", "pi"), 1, "already a Bot")
	r.expectFailure(r.Run("bot", "create", "Eve", "--agent", "tau"), 1, "no Agent “tau”")
	r.expectContains(r.Must("bot", "list"), created.ID, "R&D <b>")
	if printed := r.Must("thread", "list", created.ID, "--json"); printed != "[]\n" {
		t.Errorf("the Threads are %q", printed)
	}

	r.Must("bot", "edit", "R&D <b>", "--name", "Ada", "--model", "")
	bots := apptest.JSON[[]bot](r.App, "bot", "list")
	if len(bots) != 1 || bots[0] != (bot{created.ID, "Ada", created.Instructions, ""}) {
		t.Errorf("the Bots are %+v", bots)
	}

	r.Must("bot", "delete", "ada", "--yes")
	for _, args := range [][]string{
		{"bot", "delete", "Ada", "--yes"}, {"send", "Ada", "Hello"}, {"stop", "Ada"}, {"thread", "list", "Ada"},
		{"screen", "shot", "Ada", "shot.png"}, {"screen", "exec", "Ada", "--", "true"},
	} {
		r.expectFailure(r.Run(args...), 1, "no Bot named “Ada”")
	}
	r.expectFailure(r.Run("thread", "show", "thr_x"), 1, "no Thread")
}

func TestABotsFolderAvatarAndDuplicates(t *testing.T) {
	testbed.Slow(t)
	r := newRig(t)
	r.Start("--headless")
	var face bytes.Buffer
	if err := png.Encode(&face, image.NewGray(image.Rect(0, 0, 8, 8))); err != nil {
		t.Fatal(err)
	}
	r.WriteFile("art/face.png", face.String())
	r.Must("bot", "create", "Ada", "--agent", "pi", "--folder", "art")
	r.expectOutputs(
		"",
		`"folder":"`+r.Home+`/art","tools_off":[],"host_tools":false,"access":"sandbox","logins":"shared","share":[],`+
			`"env":[],"ssh_agent":false,"github":false,"sign_in":"","pinned":true,"hide_thinking":true,"hide_tools":true`,
		"bot",
		"edit",
		"Ada",
		"--pin",
		"--hide-thinking",
		"--hide-tools",
		"--avatar=~/art/face.png",
	)
	r.expectFailure(
		r.Run("bot", "edit", "Ada", "--name", "Eve", "--avatar", r.WriteFile("notes", "text")),
		1,
		"cannot be an avatar",
	)

	r.expectContains(r.Must("bot", "duplicate", "Ada", "Bo"), "bot_")
	r.expectContains(
		r.Must("bot", "duplicate", "Ada", "Cy", "--agent", "pi", "--json"),
		`"name":"Cy"`,
		`/art"`,
		`"pinned":false`,
		`"has_picture":true`,
	)
	r.expectFailure(r.Run("bot", "duplicate", "Ada", "bo"), 1, "already a Bot")
	r.expectFailure(r.Run("bot", "duplicate", "Ada", "Di", "--agent", "tau"), 1, "no Agent “tau”")
	r.expectContains(
		r.Must("bot", "edit", "Ada", "--shuffle", "--pin=false", "--folder", "", "--json"),
		`"folder":""`,
		`"pinned":false`,
		`"has_picture":false`,
	)
}
