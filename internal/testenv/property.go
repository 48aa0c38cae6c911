package testenv

import (
	"flag"
	"log"
)

// SeedPropertyTests sets a fixed seed and small iteration counts for rapid. Call it from TestMain. Flags on the command
// line override these defaults.
func SeedPropertyTests() {
	defaults := map[string]string{"rapid.seed": "1", "rapid.checks": "25", "rapid.steps": "50", "rapid.nofailfile": "true"}
	for name, value := range defaults {
		err := flag.Set(name, value)
		if err != nil {
			log.Fatalf("set flag %s: %v", name, err)
		}
	}
}
