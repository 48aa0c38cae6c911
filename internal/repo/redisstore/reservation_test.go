package redisstore_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/internal/domain"
)

func TestReserveInventory_EnforcesSaleWindowByRedisClock(t *testing.T) {
	f := newSaleFixture(t, 2, domain.Sale{EndsAt: saleStartsAt + 1000})
	assert.WithinDuration(t, f.now.Time(), f.Clock.Now().Time(), 10*time.Minute)

	f.advanceClock(time.Hour - time.Millisecond)
	_, code := f.issueToken("a", "")
	assert.Equal(t, domain.CodeNotStarted, code)

	f.advanceClock(time.Millisecond)
	timelyAttempt := f.mustIssueToken("a")
	lateAttempt := f.mustIssueToken("b")
	f.advanceClock(999 * time.Millisecond)
	assert.Empty(t, f.reserveInventory(timelyAttempt))
	f.advanceClock(time.Millisecond)
	assert.Equal(t, domain.CodeEnded, f.reserveInventory(lateAttempt))
}

func TestReserveInventory_ExpiresOnlyUnusedTokens(t *testing.T) {
	f := newSaleFixture(t, 2, domain.Sale{})
	f.advanceClock(time.Hour)
	usedAttempt := f.mustIssueToken("a")
	unusedAttempt := f.mustIssueToken("b")
	f.advanceClock(time.Minute - time.Millisecond)
	require.Empty(t, f.reserveInventory(usedAttempt))

	f.advanceClock(time.Millisecond)

	assert.Equal(t, domain.CodePathInvalid, f.reserveInventory(unusedAttempt))
	assert.Empty(t, f.reserveInventory(usedAttempt))
}

func TestReplayAttempt_ReturnsOnlyExistingAttempts(t *testing.T) {
	f := newSaleFixture(t, 1, domain.Sale{})
	f.advanceClock(time.Hour)
	attempt := f.mustIssueToken("a")

	_, err := f.Inventory.ReplayAttempt(f.sale, "a", domain.NewAttemptID(f.now))
	assert.Equal(t, domain.CodePathInvalid, f.getErrorCode(err), "unknown token")
	_, err = f.Inventory.ReplayAttempt(f.sale, "a", attempt.ID)
	assert.Equal(t, domain.CodeInvalidRequest, f.getErrorCode(err), "unused token")

	require.Empty(t, f.reserveInventory(attempt))
	result, err := f.Inventory.ReplayAttempt(f.sale, "a", attempt.ID)
	require.NoError(t, err)
	assert.Equal(t, domain.AttemptResult{ID: attempt.ID, Status: domain.AttemptStatusQueued, IsReplay: true}, result)
}

func TestIssuePurchaseToken_AcceptsCaptchaOnceWithinFiveMinutes(t *testing.T) {
	f := newSaleFixture(t, 1, domain.Sale{Captcha: true})
	f.advanceClock(time.Hour)
	for _, testCase := range []struct {
		delay        time.Duration
		answer       string
		expectedCode domain.ErrorCode
	}{
		{299 * time.Second, "42", ""},
		{0, "43", domain.CodeCaptchaWrong},
		{0, "", domain.CodeCaptchaWrong},
		{0, "42\xff\"\\\n\x00", domain.CodeCaptchaWrong},
		{300 * time.Second, "42", domain.CodeCaptchaExpired},
	} {
		_, err := f.Inventory.StoreCaptchaAnswer(f.sale, "a", "42")
		require.NoError(t, err)
		f.advanceClock(testCase.delay)

		_, code := f.issueToken("a", testCase.answer)
		assert.Equal(t, testCase.expectedCode, code, "%+v", testCase)
		for _, secondAnswer := range []string{"42", ""} {
			_, code = f.issueToken("a", secondAnswer)
			assert.Equal(t, domain.CodeCaptchaExpired, code, "%q after %+v", secondAnswer, testCase)
		}
	}
}
