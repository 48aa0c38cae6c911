package captcha

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestGenerateChallenge_ReturnsCorrectUniformAnswers(t *testing.T) {
	// Half of samplesPerAnswer is over nine standard deviations.
	const answerCount, samplesPerAnswer = 90, 400
	frequencies := map[int]int{}
	for range answerCount * samplesPerAnswer {
		question, answer := generateChallenge()
		var first, signedSecond int
		_, err := fmt.Sscanf(question, "%d%d=?", &first, &signedSecond)
		require.NoError(t, err, question)
		require.Equal(t, first+signedSecond, answer, question)
		frequencies[answer]++
	}
	assert.Len(t, frequencies, answerCount)
	for answer, count := range frequencies {
		assert.Positive(t, answer)
		assert.InDelta(t, samplesPerAnswer, count, samplesPerAnswer/2, "answer %d", answer)
	}
}
