package main

import (
	"strings"
	"testing"
)

func TestColumnsAlignByDisplayWidth(t *testing.T) {
	var out strings.Builder
	table(&cli{out: &out}, func(row []string) []string { return row })([][]string{
		{"Ada", "pi", "one\n\tline"},
		{"小助手", "codex", "就绪"},
		{"a last cell of any length", ""},
		{"Zoe\u0308", "", "idle"},
		{""},
		{"🦊", "ＡＢ", "done"},
	})
	want := "Ada     pi     one line\n" +
		"小助手  codex  就绪\n" +
		"a last cell of any length\n" +
		"Zoe\u0308            idle\n" +
		"\n" +
		"🦊      ＡＢ   done\n"
	if out.String() != want {
		t.Errorf("got\n%swant\n%s", out.String(), want)
	}
}
