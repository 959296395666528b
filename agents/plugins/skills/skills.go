// Package skills installs Skills into Omacrew's own folder, keeps them up to date, and lists those of the Agents.
package skills

// Config is what a Library is made from.
type Config struct {
	// Dir is the Library's own folder, and Home the person's.
	Dir, Home string
	// Registry is the base address of skills.sh. Empty means the real one.
	Registry string
	// Env returns the environment for git. It may take seconds the first time.
	Env func() []string
	// Changed says that the list of Skills, or the state of one, has. It must not wait.
	Changed func()
}

// Library is safe for concurrent use.
type Library struct{}

// Open reads no more than its own list, and waits for no network.
func Open(Config) (*Library, error) { return &Library{}, nil }

// Close ends any update in progress and waits for it.
func (l *Library) Close() {}

// Skill is one revision of an installed Skill.
type Skill struct {
	Name, Description string
	// Folder holds SKILL.md and its companions.
	Folder string
	// ByHandOnly means that the model is not told of it, so that only a Message that begins with /NAME runs it.
	ByHandOnly bool
}

// Set is the Skills that were enabled at one moment. Their files stay as they are until it is released.
type Set struct {
	// Revision differs between Sets that do.
	Revision string
	Skills   []Skill
}

// Hold returns the present Set. It never waits.
func (l *Library) Hold() *Set { return &Set{} }

// Release may be called once.
func (s *Set) Release() {}

// Read returns text for the model: a companion file, or for "" the Skill's instructions with its folder and a list of
// its files. The name may be in any case.
func (s *Set) Read(name, file string) (string, error) { return "", nil }
