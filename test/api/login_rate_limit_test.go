package api_test

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"seckill/api"
	"seckill/internal/testenv"
)

// withClientAddress returns a fixture whose requests come from address, on a node that trusts the loopback proxy.
func (f apiFixture) withClientAddress(address string) apiFixture {
	return newAPIFixture(f.t, &testenv.Node{Process: f.Process, Client: f.WithHeader("X-Forwarded-For", address), Admin: f.Admin})
}

// countAllowedGuesses sends guessCount wrong passwords for mobile, and returns how many were not rate-limited.
func (f apiFixture) countAllowedGuesses(mobile string, guessCount int) (allowedCount int) {
	for range guessCount {
		response := f.postLogin(mobile, "wrong password")
		if response.Status != http.StatusTooManyRequests {
			response.RequireProblem(api.ProblemCodeUnauthorized)
			allowedCount++
		}
	}
	return allowedCount
}

func TestLoginRateLimit(t *testing.T) {
	t.Parallel()
	f := startAPIFixture(t, testenv.NewStores(t), testenv.Settings{
		"SECKILL_TRUSTED_PROXIES": "127.0.0.1",
		"SECKILL_ACCESS_LIMITS":   "login=60/1h",
	})
	postLoginFrom := func(f apiFixture, forwardedFor string, body JSON) testenv.Response {
		return f.withClientAddress(forwardedFor).Post("/auth/login", body)
	}

	f.runSequential("registered and unregistered numbers get the same response and limit", func(t *testing.T, f apiFixture) {
		var problems [2]api.Problem
		for i, mobile := range []string{f.registerBuyer().User.Mobile, generateMobileNumber()} {
			for range 10 {
				problems[i] = f.postLogin(mobile, "wrong password").RequireProblem(api.ProblemCodeUnauthorized)
			}
			limitedResponse := f.postLogin(mobile, defaultPassword)
			limitedResponse.RequireProblem(api.ProblemCodeRateLimited)
			assert.NotEmpty(t, limitedResponse.Header.Get("Retry-After"))
		}
		assert.Equal(t, problems[0], problems[1])
	})

	f.runSequential("wrong passwords do not lock out another address", func(t *testing.T, f apiFixture) {
		mobile := f.registerBuyer().User.Mobile
		stranger := f.withClientAddress("192.0.2.10")
		assert.Equal(t, 10, stranger.countAllowedGuesses(mobile, 25))

		f.withClientAddress("192.0.2.11").logIn(mobile, defaultPassword)
		stranger.postLogin(mobile, defaultPassword).RequireProblem(api.ProblemCodeRateLimited)
	})

	f.runSequential("unknown addresses share a limit until a password reset", func(t *testing.T, f apiFixture) {
		user := f.registerBuyer().User
		knownAddress := f.withClientAddress("192.0.2.20")
		knownAddress.logIn(user.Mobile, defaultPassword)
		guessCount := 0
		for i := range 7 {
			guessCount += f.withClientAddress(fmt.Sprint("198.51.100.", i)).countAllowedGuesses(user.Mobile, 11)
		}
		assert.Equal(t, 50, guessCount)

		knownAddress.logIn(user.Mobile, defaultPassword)
		f.logIn(user.Mobile, defaultPassword)
		f.withClientAddress("192.0.2.21").postLogin(user.Mobile, defaultPassword).RequireProblem(api.ProblemCodeRateLimited)

		f.Admin.Put(buildUserRoute(user.ID)+"/password", JSON{"password": "another password"}).RequireStatus(http.StatusOK)
		f.withClientAddress("198.51.100.0").logIn(user.Mobile, "another password")
	})

	f.runSequential("successful login resets the count", func(t *testing.T, f apiFixture) {
		mobile := f.registerBuyer().User.Mobile
		owner := f.withClientAddress("192.0.2.30")
		for range 3 {
			assert.Equal(t, 7, owner.countAllowedGuesses(mobile, 7))
			owner.logIn(mobile, defaultPassword)
		}
	})

	// The IP address is counted before body validation, so a request with no body counts without hashing a password.
	f.runSequential("each IP address has its own limit", func(_ *testing.T, f apiFixture) {
		for range 60 {
			postLoginFrom(f, "192.0.2.2", nil).RequireStatus(http.StatusBadRequest)
		}
		postLoginFrom(f, "192.0.2.2", nil).RequireProblem(api.ProblemCodeRateLimited)
		postLoginFrom(f, "192.0.2.3", nil).RequireStatus(http.StatusBadRequest)
	})
}

func TestLoginRateLimit_DefaultAllows1000LoginsPerIPAddress(t *testing.T) {
	t.Parallel()
	f := newSharedFixture(t)
	for range 1000 {
		f.Post("/auth/login", nil).RequireStatus(http.StatusBadRequest)
	}
}
