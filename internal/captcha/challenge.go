package captcha

import (
	"crypto/rand"
	"fmt"
	"math/big"
)

const (
	// Answers are uniform over this range, so a guess succeeds with probability 1/90.
	minAnswer, maxAnswer = 10, 99
	maxSecondOperand     = 30
)

// generateChallenge returns an addition or a subtraction. It selects the answer first, to keep the answers uniform.
func generateChallenge() (question string, answer int) {
	answer = generateSecureInt(minAnswer, maxAnswer)
	if answer < maxAnswer && generateSecureInt(0, 1) == 0 {
		subtrahend := generateSecureInt(1, min(maxAnswer-answer, maxSecondOperand))
		return fmt.Sprintf("%d-%d=?", answer+subtrahend, subtrahend), answer
	}
	addend := generateSecureInt(1, min(answer-1, maxSecondOperand))
	return fmt.Sprintf("%d+%d=?", answer-addend, addend), answer
}

// generateSecureInt returns an unpredictable, uniform integer from minValue to maxValue inclusive.
func generateSecureInt(minValue, maxValue int) int {
	offset, _ := rand.Int(rand.Reader, big.NewInt(int64(maxValue-minValue+1))) // rand.Reader never fails
	return minValue + int(offset.Int64())
}
