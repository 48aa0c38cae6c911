package testenv

import (
	"errors"
	"sync"
	"time"

	"github.com/stretchr/testify/require"
)

// RunConcurrently runs each task in its own goroutine and waits for all. It then stops the test if it has failed.
func RunConcurrently(t T, tasks ...func()) {
	t.Helper()
	var group sync.WaitGroup
	for _, task := range tasks {
		group.Go(task)
	}
	group.Wait()
	if t.Failed() {
		t.FailNow()
	}
}

// DefaultTimeout bounds every wait. It far exceeds the normal duration, so that tests also pass on a loaded machine.
const DefaultTimeout = 2 * time.Minute

const pollInterval = 25 * time.Millisecond

// WaitForSuccess polls check until it returns nil. After DefaultTimeout it fails the test with description and the last
// error.
func WaitForSuccess(t T, description string, check func() error) {
	t.Helper()
	deadline := time.Now().Add(DefaultTimeout)
	for {
		err := check()
		if err == nil {
			return
		}
		if time.Now().After(deadline) {
			require.NoError(t, err, "timed out waiting for %s", description)
		}
		time.Sleep(pollInterval)
	}
}

// WaitUntil is like WaitForSuccess, for a boolean condition.
func WaitUntil(t T, description string, condition func() bool) {
	t.Helper()
	WaitForSuccess(t, description, func() error {
		if !condition() {
			return errors.New("condition is false")
		}
		return nil
	})
}
