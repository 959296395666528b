package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"omacrew/agents/control/client"
	"omacrew/build-aux/testbed"
)

func TestSkillsTab(t *testing.T) {
	testbed.Slow(t)
	registry := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
		switch request.FormValue("q") {
		case "":
			fmt.Fprint(
				w,
				`{"files":[{"path":"SKILL.md","contents":"---\nname: pdf-12\ndescription: Fills in <b>forms</b> & merges PDFs\n---\n# PDF\n\nUse qpdf."},
				{"path":"scripts/merge.sh","contents":"#!/bin/sh"}]}`,
			)
		case "busy":
			w.WriteHeader(http.StatusTooManyRequests)
		default:
			hits := make([]string, 100)
			for i := range hits {
				hits[i] = fmt.Sprintf(`{"id":"acme/tools/pdf-%d","name":"pdf-%[1]d","installs":%d}`, i, 9000/(i+1))
			}
			fmt.Fprintf(w, `{"skills":[%s]}`, strings.Join(hits, ","))
		}
	}))
	defer registry.Close()
	r := newRig(t)
	r.env = append(r.env, "SKILLS_API_URL="+registry.URL)
	r.homeFile(".claude/skills/review/SKILL.md", "---\ndescription: Reviews a change before it is merged\n---\n")
	r.homeFile(".gemini/skills/draft/SKILL.md", "")
	r.homeFile("kit/notes/SKILL.md", "---\ndescription: Keeps meeting notes\n---\n")
	r.homeFile("kit/slides/SKILL.md", "---\ndescription: Makes slides\n---\n")
	r.start()
	r.FindText("Welcome to Omacrew")
	r.Key("ctrl+p")
	r.Find("tab", "Skills").Press()
	r.FindText("No Skills yet")
	r.FindText("neither a description nor instructions")
	r.inspect("skills-empty")

	r.Find("", "Search skills.sh").Click()
	r.Type("busy\n")
	r.FindText("too many requests")
	r.Key("ctrl+a")
	r.Type("pdf\n")
	r.Find("button", "Next Page").Press()
	r.FindText("Page 2 of 9")
	r.FindText("only the first 100")
	r.inspect("skills-search")
	r.Find("", "pdf-12 from acme/tools").Click()
	r.FindText("Fills in <b>forms</b> & merges PDFs")
	r.FindText("scripts/merge.sh (executable)")
	if r.Find("button", "Install").Focused() {
		t.Error("Install took the focus")
	}
	r.inspect("skills-inspect")
	r.Find("tab", "SKILL.md").Click()
	r.FindText("Use qpdf.")
	r.inspect("skills-text")
	r.Find("button", "Install").Press()
	r.AwaitGone("button", "Install")

	r.Find("button", "Add…").Press()
	r.awaitFocus("URL or Folder")
	r.inspect("skills-add")
	r.Type("~/kit\n")
	r.FindText("Keeps meeting notes").Click()
	r.Find("button", "Install").Press()
	r.AwaitGone("button", "Install")
	r.Find("", "Search skills.sh").Click()
	r.Key("Escape")
	r.Find("switch", "Use pdf-12").Click()
	r.Await("the switch", func() bool {
		listed := call(r, client.ListSkills, client.None{})
		return listed[0].Name == "notes" && listed[0].Enabled && !listed[1].Enabled
	})
	r.inspect("skills-installed")
	r.Find("", "More for notes").Click()
	r.Find("menu item", "Remove…").Click()
	r.Find("button", "Remove").Press()
	r.Find("tab", "Skills")
	r.AwaitGone("switch", "Use notes")
}
