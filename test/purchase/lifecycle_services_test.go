//go:build services

package purchase_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"seckill/internal/testenv"
)

func TestStartup_RejectsDemoModeMismatchWithDatabase(t *testing.T) {
	t.Parallel()
	demoStores := testenv.NewServiceStores(t)
	testenv.StartNode(t, demoStores, nil, "--demo").Stop()

	output, exitCode := testenv.RunCommand(t, demoStores, nil, "serve")
	assert.NotZero(t, exitCode)
	assert.Contains(t, output, "a demo's database")

	output, exitCode = testenv.RunCommand(t, sharedDeployment.Stores, nil, "serve", "--demo")
	assert.NotZero(t, exitCode)
	assert.Contains(t, output, "a real database")
}
