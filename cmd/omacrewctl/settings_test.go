package main_test

import "testing"

func TestSettingsAndFolders(t *testing.T) {
	r := newRig(t)
	r.Start("--headless")
	r.WriteFile("Work/app/.git/HEAD", "")
	r.WriteFile("code/lib/.git/HEAD", "")
	r.expectOutputs("~/Work, ~/Projects", `{"project_roots":["~/Work","~/Projects"],"send_dictation":false}`, "settings")
	r.expectOutputs("repository  "+r.Home+"/Work/app\n", `workspace","kind":"workspace"},{"path":"`+r.Home+`/Work/app","kind":"repository"}]`, "folders")

	r.expectOutputs("send-dictation  true", `{"project_roots":["`+r.Home+`/code"],"send_dictation":true}`, "settings", "--project-root", "code", "--send-dictation")
	r.expectContains(r.Must("folders"), "code/lib")
	r.expectFailure(r.Run("settings", "--project-root", "absent"), 1, "There is no folder")
	r.expectContains(r.Must("settings", "--project-root", "", "--json"), `{"project_roots":[],"send_dictation":true}`)
}
