package api_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"golang.org/x/text/width"

	"seckill/api"
	"seckill/internal/testenv"
)

func (f apiFixture) requireSessionRevoked(session userSession) {
	f.t.Helper()
	f.WithToken(session.AccessToken).Get("/me").RequireProblem(api.ProblemCodeUnauthorized)
	f.postRefresh(session.RefreshToken).RequireProblem(api.ProblemCodeUnauthorized)
}

func TestAccounts(t *testing.T) {
	t.Parallel()
	f := newSharedFixture(t)

	f.runParallel("equivalent mobile number formats identify one account", func(t *testing.T, f apiFixture) {
		mobile := generateMobileNumber()
		nationalNumber := strings.TrimPrefix(mobile, "+86")
		spacedNumber := nationalNumber[:3] + " " + nationalNumber[3:]
		registration := JSON{"mobile": spacedNumber, "password": defaultPassword, "nickname": " 早起的  鸟 "}
		user := decodeCreated[api.Session](f.Post("/auth/register", registration)).User
		assert.Equal(t, []string{mobile, "早起的 鸟", "buyer"}, []string{user.Mobile, user.Nickname, string(user.Role)})

		registration["mobile"] = "0086-" + nationalNumber
		f.Post("/auth/register", registration).RequireProblem(api.ProblemCodeConflict)
		assert.Equal(t, user, f.logIn(width.Widen.String(nationalNumber), defaultPassword).User)
		assert.Equal(t, []string{user.ID}, listIDs(f.Admin, "/admin/users?q="+nationalNumber))
		assert.Contains(t, listIDs(f.Admin, "/admin/users?role=buyer&q="+url.QueryEscape("早起")), user.ID)
		assert.Empty(t, listIDs(f.Admin, "/admin/users?role=admin&q="+nationalNumber))
	})

	f.runParallel("registration rejects a role, a short password and an invalid number", func(t *testing.T, f apiFixture) {
		for field, body := range map[string]JSON{
			"role":     {"mobile": generateMobileNumber(), "password": defaultPassword, "role": "admin"},
			"password": {"mobile": generateMobileNumber(), "password": "七个字的短密码"},
			"mobile":   {"mobile": "1380000", "password": defaultPassword},
		} {
			assert.Equal(t, field, f.Post("/auth/register", body).RequireProblem(api.ProblemCodeInvalidRequest).Field)
		}
	})

	f.runParallel("refresh is retryable and token reuse revokes the session", func(t *testing.T, f apiFixture) {
		first := f.registerBuyer()
		unreceived := decodeOK[api.Session](f.postRefresh(first.RefreshToken))
		second := decodeOK[api.Session](f.postRefresh(first.RefreshToken))
		assert.NotEqual(t, first.RefreshToken, second.RefreshToken)
		assert.Equal(t, unreceived.RefreshToken, second.RefreshToken)
		third := f.newUserSession(decodeOK[api.Session](f.postRefresh(second.RefreshToken)))
		third.Get("/me").RequireStatus(http.StatusOK)

		f.postRefresh(first.RefreshToken).RequireProblem(api.ProblemCodeUnauthorized)
		f.requireSessionRevoked(third)
	})

	f.runParallel("logout revokes one session and a password change revokes all", func(t *testing.T, f apiFixture) {
		firstSession := f.registerBuyer()
		mobile := firstSession.User.Mobile
		secondSession := f.logIn(mobile, defaultPassword)
		thirdSession := f.logIn(mobile, defaultPassword)
		firstSession.Post("/auth/logout", nil).RequireStatus(http.StatusNoContent)
		f.requireSessionRevoked(firstSession)

		invalidChange := JSON{"currentPassword": "wrong password", "newPassword": "another password"}
		secondSession.Put("/me/password", invalidChange).RequireProblem(api.ProblemCodeForbidden)
		validChange := JSON{"currentPassword": defaultPassword, "newPassword": "another password"}
		newSession := f.newUserSession(decodeOK[api.Session](secondSession.Put("/me/password", validChange)))
		f.requireSessionRevoked(secondSession)
		f.requireSessionRevoked(thirdSession)
		assert.Equal(t, "new nickname", decodeOK[api.User](newSession.Patch("/me", JSON{"nickname": "new nickname"})).Nickname)
		f.postLogin(mobile, defaultPassword).RequireProblem(api.ProblemCodeUnauthorized)
	})

	f.runParallel("password reset and role change by an admin revoke sessions", func(t *testing.T, f apiFixture) {
		sessionBeforeReset := f.registerBuyer()
		route := buildUserRoute(sessionBeforeReset.User.ID)
		f.Admin.Put(route+"/password", JSON{"password": "another password"}).RequireStatus(http.StatusOK)
		f.requireSessionRevoked(sessionBeforeReset)

		sessionAfterReset := f.logIn(sessionBeforeReset.User.Mobile, "another password")
		f.Admin.Patch(route, JSON{"nickname": "renamed"}).RequireStatus(http.StatusOK)
		sessionAfterReset.Get("/me").RequireStatus(http.StatusOK)
		assert.Equal(t, api.RoleMerchant, decodeOK[api.User](f.Admin.Patch(route, JSON{"role": "merchant"})).Role)
		f.requireSessionRevoked(sessionAfterReset)
	})

	// The reset must take effect in either order. It hashes once and the change twice, so it usually commits in between.
	f.runParallel("concurrent password change does not overwrite a reset", func(t *testing.T, f apiFixture) {
		for range 5 {
			user := f.registerBuyer()
			var change testenv.Response
			testenv.RunConcurrently(t,
				func() {
					change = user.Put("/me/password", JSON{"currentPassword": defaultPassword, "newPassword": "changed password"})
				},
				func() {
					f.Admin.Put(buildUserRoute(user.User.ID)+"/password", JSON{"password": "reset password"}).RequireStatus(http.StatusOK)
				},
			)
			f.logIn(user.User.Mobile, "reset password")
			if change.Status == http.StatusOK {
				f.requireSessionRevoked(f.newUserSession(decodeOK[api.Session](change)))
			} else {
				assert.Contains(t, []int{http.StatusUnauthorized, http.StatusForbidden}, change.Status)
			}
		}
	})

	f.runParallel("admin key is accepted with a byte-order mark", func(_ *testing.T, f apiFixture) {
		f.WithToken("\ufeff" + testenv.AdminKey).Get("/admin/users").RequireStatus(http.StatusOK)
	})

	f.runParallel("ban rejects tokens and logins until unban", func(t *testing.T, f apiFixture) {
		user := f.registerBuyer()
		route := buildUserRoute(user.User.ID)
		f.Admin.Post(route+"/ban", nil).RequireStatus(http.StatusOK)
		assert.True(t, decodeOK[api.User](f.Admin.Get(route)).Banned)
		user.Get("/orders").RequireProblem(api.ProblemCodeForbidden)
		f.postRefresh(user.RefreshToken).RequireProblem(api.ProblemCodeForbidden)
		f.postLogin(user.User.Mobile, defaultPassword).RequireProblem(api.ProblemCodeForbidden)

		assert.False(t, decodeOK[api.User](f.Admin.Post(route+"/unban", nil)).Banned)
		user.Get("/orders").RequireStatus(http.StatusOK)
	})

	f.runParallel("ban applies to external user IDs with special characters", func(t *testing.T, f apiFixture) {
		subjects := []string{"user+sale@shop.example", "oidc|4f", "Zm9v/YmFy+Lw==", "50%25", "100%", "顾客 1", "a,b"}
		for i, token := range f.CreateTokens(subjects...) {
			id := "shop:" + subjects[i]
			assert.Equal(t, id, decodeOK[api.User](f.Admin.Post(buildUserRoute(id)+"/ban", nil)).ID)
			assert.Equal(t, http.StatusForbidden, f.WithToken(token).Get("/me").Status, id)
		}
	})
}
