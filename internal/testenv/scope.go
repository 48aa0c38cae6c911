package testenv

import (
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// T is the subset of testing.TB that this package uses. RunMain provides one outside of a test.
type T interface {
	Helper()
	Cleanup(func())
	Logf(format string, args ...any)
	Errorf(format string, args ...any)
	FailNow()
	Failed() bool
}

// RunMain runs body with a new Scope, runs the cleanups, and exits with code 1 if body failed, or else 0.
func RunMain(body func(T)) {
	var s Scope
	s.Try(func() { body(&s) })
	s.Close()
	if s.Failed() {
		os.Exit(1)
	}
	os.Exit(0)
}

// Scope implements T outside of a test, for a whole program or one part of it.
type Scope struct {
	mu       sync.Mutex
	cleanups []func()
	failed   atomic.Bool
}

func (s *Scope) Helper()      {}
func (s *Scope) Failed() bool { return s.failed.Load() }

func (s *Scope) Cleanup(fn func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cleanups = append(s.cleanups, fn)
}

func (s *Scope) Logf(format string, args ...any) { fmt.Fprintf(os.Stderr, format+"\n", args...) }

func (s *Scope) Errorf(format string, args ...any) {
	s.failed.Store(true)
	s.Logf(format, args...)
}

func (s *Scope) FailNow() {
	s.failed.Store(true)
	runtime.Goexit()
}

// Try runs fn until it returns or calls FailNow, and reports whether the scope has no failure.
func (s *Scope) Try(fn func()) bool {
	var group sync.WaitGroup
	group.Go(fn)
	group.Wait()
	return !s.Failed()
}

// Close runs the cleanups in reverse order of registration.
func (s *Scope) Close() {
	for _, cleanup := range slices.Backward(s.cleanups) {
		s.Try(cleanup)
	}
}
