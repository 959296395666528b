package mention_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"omacrew/agents/mention"
)

var names = []string{"Ada", "Ada Two", "Jörg", "小明", "C++ Bot"}

func TestFind(t *testing.T) {
	for text, want := range map[string]mention.Found{
		"Look, @jörg and @ADA. Then @Ada again":    {Members: []int{2, 0}},
		"@Ada  \u00a0two, please":                  {Members: []int{1}},
		"(@Jo\u0308rg)":                            {Members: []int{2}},
		`@"Ada Two" @c++ bot?`:                     {Members: []int{1, 4}},
		"请＠小明看一下":                                  {Members: []int{3}},
		"@Jörg’s turn\r\n@Everyone":                {Members: []int{2, 0, 1, 3, 4}},
		"@Ada/@Jörg":                               {Members: []int{0, 2}},
		"_@Ada_ and __@Jörg__, not @Ada_2":         {Members: []int{0, 2}, Unknown: []string{"Ada_2"}},
		"@Ada.Please ask @Jörg/Bob":                {Unknown: []string{"Ada.Please", "Jörg/Bob"}},
		"@Adam and @Bob. @Bob!":                    {Unknown: []string{"Adam", "Bob"}},
		"ada@example.org, meet @ 5 or @5pm":        {},
		"@src/ada.go @main.go @types/x snake_@Ada": {},
		"`@Ada` ``a ` @Bob``\n> @Jörg said":        {},
		"````\n```\n@Ada\n```\n````\n@Jörg":        {Members: []int{2}},
		"```@Bob``` @Ada":                          {Members: []int{0}},
		"https://example.org/@Ada":                 {},
	} {
		got := mention.Find(text, names)
		if !slices.Equal(got.Members, want.Members) || !slices.Equal(got.Unknown, want.Unknown) {
			t.Errorf("%q has %+v, want %+v", text, got, want)
		}
	}
}

func TestOnlyMentionsInProseCountWhateverSurroundsThem(t *testing.T) {
	random := rand.New(rand.NewPCG(24, 1))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	for range 2000 {
		var text string
		var want []int
		end := pick("\n", "\r\n", "\r")
		for range random.IntN(8) {
			index := random.IntN(len(names))
			typed := "@" + pick(names[index], strings.ToUpper(names[index]), strings.ToLower(names[index]))
			if random.IntN(2) == 0 {
				text += pick("`"+typed+"`", "> "+typed, "~~~"+end+typed+end+"~~~", "a"+typed, "\xff@", "@") + end
				continue
			}
			text += pick("", " ", "Now ", "(", "- ") + typed + pick("", ", go", ".", ")", ": 3") + end
			if !slices.Contains(want, index) {
				want = append(want, index)
			}
		}
		if got := mention.Find(text, names); !slices.Equal(got.Members, want) || len(got.Unknown) > 0 {
			t.Fatalf("%q has %+v, want %v", text, got, want)
		}
	}
}
