package uitest

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// check is for faults of the desktop itself.
func (d *Desktop) check(job string, err error) {
	d.t.Helper()
	if err != nil {
		d.t.Fatalf("%s: %v", job, err)
	}
}

// fail is for faults of the program under test, and shows what a person would have seen.
func (d *Desktop) fail(format string, args ...any) {
	d.t.Helper()
	picture, err := d.saveEvidence()
	if err != nil {
		picture = "none: " + err.Error()
	}
	d.t.Fatalf("%s\npicture: %s\n%s", fmt.Sprintf(format, args...), picture, d.Tree())
}

// saveEvidence falls back on the checkout's _build folder, because a test's /tmp ends with it.
func (d *Desktop) saveEvidence() (path string, err error) {
	module, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return "", err
	}
	folder := cmp.Or(os.Getenv(picturesVariable), filepath.Join(filepath.Dir(string(module)), "_build", "failures"))
	path = filepath.Join(folder, "failed-"+strings.ReplaceAll(d.t.Name(), "/", "-")+".png")
	return path, d.writePicture(path)
}
