package account

import (
	"context"
	"runtime"
	"time"

	"github.com/alexedwards/argon2id"
	"golang.org/x/text/unicode/norm"
)

// hashParams are the minimum that OWASP recommends for Argon2id.
var hashParams = &argon2id.Params{Memory: 19 << 10, Iterations: 2, Parallelism: 1, SaltLength: 16, KeyLength: 32}

// hashQueueTimeout is how long a request waits for the hashing semaphore.
const hashQueueTimeout = 5 * time.Second

// passwordHasher hashes on at most half of the cores, so that a burst of logins cannot starve purchases, and shares them
// between client addresses. It applies NFKC to passwords, because keyboards encode the same characters differently.
type passwordHasher struct{ semaphore *fairSemaphore }

func newPasswordHasher() *passwordHasher {
	return &passwordHasher{newFairSemaphore(max(1, runtime.GOMAXPROCS(0)/2))}
}

func (h *passwordHasher) runWithSemaphore[T any](ctx context.Context, fn func() (T, error)) (result T, err error) {
	ctx, cancel := context.WithTimeout(ctx, hashQueueTimeout)
	defer cancel()
	if err := h.semaphore.acquireSlot(ctx, getClientAddress(ctx)); err != nil {
		return result, err
	}
	defer h.semaphore.releaseSlot()
	return fn()
}

func (h *passwordHasher) hashPassword(ctx context.Context, password string) (string, error) {
	return h.runWithSemaphore(ctx, func() (string, error) { return argon2id.CreateHash(norm.NFKC.String(password), hashParams) })
}

// verifyPassword reports whether password matches hash. An empty hash matches no password, and takes as long as any other.
func (h *passwordHasher) verifyPassword(ctx context.Context, password, hash string) (bool, error) {
	if hash == "" {
		_, err := h.hashPassword(ctx, password)
		return false, err
	}
	return h.runWithSemaphore(ctx, func() (bool, error) {
		return argon2id.ComparePasswordAndHash(norm.NFKC.String(password), hash)
	})
}
