package computertest

import "flag"

// FixSeed makes property tests try the same cases on every run, unless -rapid.seed asks for others. Call it from
// TestMain, in a package that links rapid.
func FixSeed() {
	for name, value := range map[string]string{"rapid.seed": "1920", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
}
