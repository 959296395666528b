package plain

import "testing"

func TestPrinted(t *testing.T) {
	for output, want := range map[string]string{
		"\x1b[1;31mFAIL\x1b[0m\tshop\r\n":                  "FAIL\tshop\n",
		"10%\r50%\r\x1b[2Kdone\nnext":                      "done\nnext",
		"⠋\x1b[1G\x1b[0Kadded 3":                           "added 3",
		"\x1b]8;;http://a\x1b\\link\x1b]8;;\x07 \x1b(Bend": "link end",
		"_\bb_\by\a":     "by",
		"cut \x1b[38;5":  "cut ",
		"[31m stays\n\n": "[31m stays\n\n",
	} {
		if got := Printed(output); got != want {
			t.Errorf("%q gave %q, want %q", output, got, want)
		}
	}
}
