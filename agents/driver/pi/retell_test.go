package pi

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"omacrew/agents"
)

func TestTheCourseInUseRunsFromTheRootToTheLastEntryWhateverTheFileHolds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		parents := rapid.SliceOfN(rapid.IntRange(-1, 8), 1, 8).Draw(t, "parents")
		var file strings.Builder
		for id, parent := range parents {
			fmt.Fprintf(
				&file,
				`{"id": "%d", "parentId": "%d", "message": {"role": "user", "content": "Hi"}}`+"\n",
				id,
				parent,
			)
			file.WriteString(rapid.SampledFrom([]string{"", "{\"id\n", "[]\n"}).Draw(t, "damage"))
		}
		course, err := readCourse(strings.NewReader(file.String()))
		if err != nil || course[len(course)-1].ID != fmt.Sprint(len(parents)-1) || len(retell(course)) != len(course) {
			t.Fatalf("got %+v, %v", course, err)
		}
		for i := 1; i < len(course); i++ {
			if course[i].ParentID != course[i-1].ID {
				t.Fatalf("got %+v", course)
			}
		}
	})
}

func TestAPointIsRefusedOnceItsFileHasBeenRewritten(t *testing.T) {
	dir := t.TempDir()
	launch := agents.Launch{NativeSession: filepath.Join(dir, "session")}
	point, _ := pointAt(strings.NewReader("one\n"), 4)
	for content, want := range map[string]error{"one\ntwo\n": nil, "two\none\n": agents.ErrNoForkPoint, "": agents.ErrNoForkPoint} {
		if err := os.WriteFile(launch.NativeSession, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		start := filepath.Join(t.TempDir(), "start")
		err := copyStart(launch, point, start)
		if copied, _ := os.ReadFile(start); !errors.Is(err, want) || err == nil && string(copied) != "one\n" {
			t.Errorf("%q gave %q, %v", content, copied, err)
		}
	}
}
