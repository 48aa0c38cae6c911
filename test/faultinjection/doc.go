// Package faultinjection injects faults into running sales, and checks the buyers' responses against the database.
// Its tests require the build tag `faultinjection`, and `make drill` runs them; see docs/fault-injection.md.
package faultinjection
