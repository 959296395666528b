package plugins

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
	"unicode"

	"omacrew/agents"
	"omacrew/agents/launch"
	"omacrew/agents/plugins/accounts"
	"omacrew/agents/plugins/skills"
	"omacrew/store"
)

// retryAfter is how soon a Turn may have a broken server checked again, beside that Turn.
const retryAfter = time.Minute

// kit implements [launch.Kit].
type kit struct {
	service   *Service
	bot       string
	offers    []offer
	restTools []accounts.Tool
	skills    *skills.Set
	revision  string
}

// offer is a source with what it had when the kit was made. Tools and resources are only those that the Bot has.
type offer struct {
	from      *source
	catalog   store.MCPCatalog
	tools     []offeredTool
	resources bool
}

// newOffer needs the Service's mutex.
func newOffer(from *source, choice store.PluginChoice) offer {
	o := offer{from: from, catalog: from.catalog}
	o.resources = from.catalog.HasResources && choice.HasTool(from.ID, resourceTool)
	for _, tool := range from.tools.offered {
		if choice.HasTool(from.ID, tool.Name) {
			o.tools = append(o.tools, tool)
		}
	}
	return o
}

// prefix is how the names of its tools begin.
func (o offer) prefix() string { return slug(o.from.Name) + "_" }

// Hold returns the present plugins of a Bot. It never waits.
func (s *Service) Hold(bot store.Bot) launch.Kit {
	k := &kit{service: s, bot: bot.ID, skills: s.config.Skills.Hold(bot.Plugins)}
	k.restTools = slices.DeleteFunc(s.config.Accounts.Tools(), func(tool accounts.Tool) bool {
		return !bot.Plugins.HasTool(tool.Key, requestTool)
	})
	s.mu.Lock()
	for _, from := range s.sources {
		if from.Disabled || !bot.Plugins.HasAny(from.ID) {
			continue
		}
		if from.catalog.Problem != "" && !from.catalog.SignIn && time.Since(from.lastCheck) > retryAfter {
			s.check(from)
		}
		if o := newOffer(from, bot.Plugins); len(o.tools) > 0 || o.resources {
			k.offers = append(k.offers, o)
		}
	}
	s.mu.Unlock()
	if len(k.offers)+len(k.restTools)+len(k.skills.Skills) > 0 {
		k.revision = k.digest()
	}
	return k
}

func (k *kit) digest() string {
	sum := sha256.New()
	encoder := json.NewEncoder(sum)
	// Neither the hash nor values that came from JSON can fail.
	for _, o := range k.offers {
		o.catalog.Problem, o.catalog.SignIn = "", false
		_, _ = encoder.Encode(o.from.MCPServer), encoder.Encode(o.catalog)
		fmt.Fprintln(sum, o.from.description, k.service.accountOf(o.from), o.resources)
		for _, tool := range o.tools {
			fmt.Fprintf(sum, "%q", tool.Name)
		}
	}
	for _, tool := range k.restTools {
		_ = encoder.Encode(tool.Tool)
		fmt.Fprintln(sum, tool.Key)
	}
	return hex.EncodeToString(sum.Sum([]byte(k.skills.Revision)))
}

// stillHas refuses what has been taken from the Bot since the kit was made. It speaks to the model.
func (k *kit) stillHas(has func(store.PluginChoice) bool) error {
	choice, err := k.service.config.Store.PluginsOf(k.bot)
	if err == nil && !has(choice) {
		return errors.New("Nothing was done: the person has taken this away from you.")
	}
	return err
}

// skillText is [skills.Set.Read] for a Skill that the Bot still has.
func (k *kit) skillText(name, file string) (string, error) {
	skill, err := k.skills.Find(name)
	if err != nil {
		return "", err
	}
	if err := k.stillHas(func(choice store.PluginChoice) bool { return choice.Has(skill.Key) }); err != nil {
		return "", err
	}
	return k.skills.Read(name, file)
}

func (k *kit) Revision() string { return k.revision }

func (k *kit) Release() { k.skills.Release() }

func (k *kit) Commands() (commands []agents.Command) {
	for _, skill := range k.skills.Skills {
		commands = append(commands, agents.Command{Name: skill.Name, Description: skill.Description})
	}
	return commands
}

func (k *kit) Folders() (folders []string) {
	for _, skill := range k.skills.Skills {
		folders = append(folders, skill.Folder)
	}
	return folders
}

func (k *kit) Expand(text string) (string, bool) {
	name, rest := strings.TrimPrefix(text, "/"), ""
	if end := strings.IndexFunc(name, unicode.IsSpace); end >= 0 {
		name, rest = name[:end], strings.TrimSpace(name[end:])
	}
	skill, err := k.skillText(name, "")
	if err != nil {
		return text, false // it may be one of the Agent's
	}
	expanded := strings.TrimSpace(
		"The person calls for this Skill. Follow it now.\n\n<skill>\n" + strings.ReplaceAll(
			skill,
			"$ARGUMENTS",
			rest,
		) + "\n</skill>\n\n" + rest,
	)
	return expanded, true
}
