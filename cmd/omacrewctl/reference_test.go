package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"omacrew/build-aux/testbed"
	"omacrew/store/setting"
)

const verbsIntroduction = `# Verbs

These are all the commands of omacrewctl. [The command line](command-line.md) has the rules for their arguments, and
[JSON](json.md) has what they print.

`

func TestReferenceOfVerbs(t *testing.T) {
	root := new(cli).root()
	root.InitDefaultCompletionCmd()
	var page strings.Builder
	page.WriteString(verbsIntroduction)
	writeOptions(&page, root)
	for _, command := range root.Commands() {
		if command.IsAvailableCommand() {
			fmt.Fprintf(&page, "\n## %s\n", command.Name())
			writeVerb(&page, command)
		}
	}
	testbed.Reference(t, "verbs.md", page.String())
}

// writeVerb describes a command and all below it.
func writeVerb(page *strings.Builder, command *cobra.Command) {
	fmt.Fprintf(page, "\n**`%s %s`**: %s.\n", command.Parent().CommandPath(), command.Use, summaryOf(command))
	if command.HasAvailableLocalFlags() {
		page.WriteString("\n")
		writeOptions(page, command)
	}
	for _, verb := range command.Commands() {
		if verb.IsAvailableCommand() {
			writeVerb(page, verb)
		}
	}
}

// valueNames puts plain words in place of the Go types that pflag shows.
var valueNames = strings.NewReplacer(
	"stringArray", "VALUE", "strings", "A,B", "string", "VALUE", "int", "N", "float", "AMOUNT",
)

func writeOptions(page *strings.Builder, command *cobra.Command) {
	page.WriteString("| Option | Meaning |\n|---|---|\n")
	command.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if flag.Hidden {
			return
		}
		value, usage := pflag.UnquoteUsage(flag)
		option := strings.TrimSpace("--" + flag.Name + " " + valueNames.Replace(value))
		if flag.Shorthand != "" {
			option = "-" + flag.Shorthand + ", " + option
		}
		if !slices.Contains([]string{"", "0", "false", "[]"}, flag.DefValue) {
			usage += " (default " + flag.DefValue + ")"
		}
		page.WriteString(testbed.TableRow("`"+option+"`", usage))
	})
}

const settingsIntroduction = "# Settings\n\n" +
	"Change these in **Preferences**, or as in `omacrewctl settings --max-screens 8`. A value outside its range is\n" +
	"refused. Only you can change a setting that [grants](../safety.md#who-may-grant).\n"

func TestReferenceOfSettings(t *testing.T) {
	var page strings.Builder
	page.WriteString(settingsIntroduction)
	defaults := setting.Defaults()
	for _, group := range defaults.Groups() {
		fmt.Fprintf(&page, "\n## %s\n\n", group.Title)
		if group.Description != "" {
			page.WriteString(group.Description + "\n\n")
		}
		page.WriteString("| Option | Label | Type | Default | Range | Grants | Meaning |\n")
		page.WriteString("|---|---|---|---|---|---|---|\n")
		// Hints are left out, because one of them depends on the machine's memory.
		for _, s := range group.Settings {
			kind, limits := describeValue(t, s.Value)
			grants := "no"
			if s.Grants {
				grants = "yes"
			}
			option, initial := "`--"+s.Name+"`", "`"+s.Value.String()+"`"
			page.WriteString(testbed.TableRow(option, s.Title, kind, initial, limits, grants, s.Help))
		}
	}
	testbed.Reference(t, "settings.md", page.String())
}

func describeValue(t *testing.T, value setting.Value) (kind, limits string) {
	switch v := value.(type) {
	case setting.Switch:
		return "switch", ""
	case setting.Number:
		return "number", fmt.Sprintf("%d to %d", v.Min, v.Max)
	case setting.Dollars:
		return "US dollars", fmt.Sprintf("0 to %d", v.Max)
	case setting.Tokens:
		return "tokens", "0 or more"
	case setting.Folders:
		return "folders", ""
	case setting.Size:
		return "pixels", fmt.Sprintf("%dx%d to %dx%d", v.Width.Min, v.Height.Min, v.Width.Max, v.Height.Max)
	}
	t.Fatalf("the reference cannot describe a %T yet", value)
	return "", ""
}

func TestEachCommandIsListedUnderItsName(t *testing.T) {
	for name := range new(cli).commands() {
		if built := new(cli).root("--json", name).Commands(); len(built) != 1 || built[0].Name() != name {
			t.Errorf("for %s, the root has %v", name, built)
		}
	}
}
