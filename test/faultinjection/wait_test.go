//go:build faultinjection

package faultinjection

import (
	"errors"
	"fmt"
	"testing"

	"seckill/internal/testenv"
)

// waitForCount polls getCount until it returns at least minCount. description names what is counted.
func waitForCount[N int | int64](t *testing.T, description string, minCount N, getCount func() N) {
	t.Helper()
	testenv.WaitForSuccess(t, description, func() error { return checkMinCount(getCount(), minCount) })
}

func checkMinCount[N int | int64](count, minCount N) error {
	if count < minCount {
		return fmt.Errorf("count is %d, expected at least %d", count, minCount)
	}
	return nil
}

// waitForStatus polls route with GET until the response has expectedStatus.
func waitForStatus(t *testing.T, client testenv.Client, route string, expectedStatus int) {
	t.Helper()
	testenv.WaitForSuccess(t, fmt.Sprintf("status %d from %s", expectedStatus, route), func() error {
		response := client.Get(route)
		if response.Status != expectedStatus {
			return errors.New(response.String())
		}
		return nil
	})
}
