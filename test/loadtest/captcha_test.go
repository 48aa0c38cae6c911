//go:build services

package loadtest_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"seckill/internal/loadgen"
	"seckill/internal/testenv"
)

func TestLoadTestCommand_Captcha(t *testing.T) {
	stores := testenv.NewServiceStores(t)
	node := testenv.StartNode(t, stores, nil)

	t.Run("ReadsAnswersFromRedis", func(t *testing.T) {
		result := requireCleanLoadTest(t, node, "--buyers=30", "--stock=30", "--starts-in=0s", "--redis-url", stores.Redis)

		assert.Equal(t, map[loadgen.FinalStatus]int{loadgen.StatusWon: 30}, result.StatusCounts)
		assert.Equal(t, loadgen.StepCaptcha, result.Steps[0].Step)
		assert.Equal(t, 30, result.Steps[0].Codes[loadgen.CodeOK])
	})

	t.Run("AbortsOnWrongRedisURL", func(t *testing.T) {
		output, exitCode := runLoadTest(t, node, "--buyers=3", "--starts-in=0s", "--redis-url", testenv.StartRedis(t).URL)

		assert.NotZero(t, exitCode)
		assert.Contains(t, output, "no captcha of the sale")
	})
}
