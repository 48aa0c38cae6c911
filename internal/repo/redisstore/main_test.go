package redisstore_test

import (
	"testing"

	"seckill/internal/testenv"
)

func TestMain(m *testing.M) {
	testenv.SeedPropertyTests()
	m.Run()
}
