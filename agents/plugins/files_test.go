package plugins_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestEachBotHasAFolderForAsLongAsItExists(t *testing.T) {
	r := newRig(t)
	bo, cy := r.addBot("Bo", nil), r.addBot("Cy", nil)
	r.echoing("")
	save := func(bot string) (file string) {
		result := r.startAgentOf(bot).result("mirror_act", `{"content": [`+part(asNameless, "", "same")+`]}`)
		file = r.see(result).file
		if filepath.Dir(file) != filepath.Join(r.home, "files", bot) {
			t.Errorf("the file of %s is %s", bot, file)
		}
		return file
	}
	expectThere := func(path string, want bool) {
		t.Helper()
		if _, err := os.Stat(path); (err == nil) != want {
			t.Errorf("%s should be there: %t (%v)", path, want, err)
		}
	}

	ofAda, ofBo := save(r.ada), save(bo)
	r.check(os.Truncate(ofAda, 300<<20))
	r.check(os.Chtimes(ofAda, time.Time{}, time.Now().Add(-time.Hour)))
	r.check(os.Truncate(ofBo, 300<<20))
	ofCy := save(cy)
	expectThere(ofAda, false)
	expectThere(filepath.Dir(ofAda), true)

	r.DropFiles(bo)
	expectThere(ofBo, true)
	r.check(r.store.DeleteBot(bo))
	r.DropFiles(bo)
	expectThere(filepath.Dir(ofBo), false)

	r.check(r.store.DeleteBot(cy))
	r.restart()
	expectThere(filepath.Dir(ofCy), false)
	expectThere(filepath.Dir(ofAda), true)
}
