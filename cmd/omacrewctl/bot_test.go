package main_test

import (
	"bytes"
	"image"
	"image/png"
	"omacrew/agents/agenttest"
	"omacrew/agents/control/client"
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

func TestAStandInIsChosenAnswersAndLeaves(t *testing.T) {
	r := newRig(t).withAda()
	r.Must("agent", "endpoint", "pi", r.Model.URL(), "--model", agenttest.ModelID, "--add-model", "spare")
	r.expectFailure(r.Run("bot", "edit", "Ada", "--agent", "tau"), 1, "no Agent “tau”")
	r.expectFailure(r.Run("bot", "edit", "Ada", "--stand-in", "pi"), 1, "needs another Agent")
	r.expectFailure(r.Run("bot", "edit", "Ada", "--stand-in-model", "spare"), 1, "Agent of the stand-in first")
	ada := apptest.JSON[client.Bot](r.App, "bot", "edit", "Ada", "--stand-in", " Pi", "--stand-in-model", "spare")
	if ada.StandIn != "pi" || ada.StandInSelection.Model != "endpoint/spare" || ada.StandInLooser {
		t.Fatalf("the Bot is %+v", ada)
	}

	r.Model.Add(func(request agenttest.Request) agenttest.Answer {
		if request.Model == "spare" {
			return agenttest.Answer{agenttest.Say("Standing in.")}
		}
		return agenttest.Answer{agenttest.Fail(400, "You have hit your usage limit. Try again in 2 hours.")}
	})
	r.expectContains(r.Must("send", "Ada", "Work", "--wait"), "Standing in.")
	thread := apptest.JSON[[]client.Thread](r.App, "thread", "list", "Ada")[0]
	if thread.StandIn != "pi" || thread.StandInUntil.IsZero() {
		t.Errorf("the Thread is %+v", thread)
	}
	if back := apptest.JSON[client.Thread](r.App, "thread", "end-stand-in", thread.ID); back.StandIn != "" {
		t.Errorf("the Thread is still %+v", back)
	}
	r.expectFailure(r.Run("thread", "end-stand-in", thread.ID), 1, "No stand-in")
	if ada := apptest.JSON[client.Bot](r.App, "bot", "edit", "Ada", "--stand-in", "None"); ada.StandIn != "" {
		t.Errorf("the Bot is still %+v", ada)
	}
}
