package redisstore

import (
	"context"
	"crypto/x509"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/redis/go-redis/v9"

	"seckill/internal/domain"
)

// scanBatchSize is the COUNT argument of SCAN.
const scanBatchSize = 10000

// CaptchaAnswerReader reads captcha answers directly from Redis, for an operator's load test.
type CaptchaAnswerReader struct {
	client       *Client
	mutex        sync.Mutex
	keysBySaleID map[string]string // the captcha hash of each sale
}

// OpenCaptchaAnswerReader connects to the Redis at rawURL, as Connect does.
func OpenCaptchaAnswerReader(ctx context.Context, rawURL string, roots *x509.CertPool) (*CaptchaAnswerReader, error) {
	client, err := Connect(ctx, rawURL, roots)
	if err != nil {
		return nil, err
	}
	return &CaptchaAnswerReader{client: client, keysBySaleID: map[string]string{}}, nil
}

// Close closes the connection.
func (r *CaptchaAnswerReader) Close() error { return r.client.Close() }

// ReadAnswer returns the answer to the current captcha of buyerID in the sale saleID.
func (r *CaptchaAnswerReader) ReadAnswer(ctx context.Context, saleID, buyerID string) (string, error) {
	key, err := r.getCaptchasKey(ctx, saleID)
	if err != nil {
		return "", fmt.Errorf("find captchas of sale %s: %w", saleID, err)
	}
	value, err := r.client.redis.HGet(ctx, key, buyerID).Result()
	if err != nil {
		return "", fmt.Errorf("read captcha answer of buyer %s: %w", buyerID, err)
	}
	_, answer, _ := strings.Cut(value, " ")
	return answer, nil
}

// getCaptchasKey caches the result of scanForCaptchasKey.
func (r *CaptchaAnswerReader) getCaptchasKey(ctx context.Context, saleID string) (string, error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if key, isCached := r.keysBySaleID[saleID]; isCached {
		return key, nil
	}
	parsedID, err := domain.ParseID(saleID)
	if err != nil {
		return "", err
	}
	key, err := r.scanForCaptchasKey(ctx, parsedID)
	if err != nil {
		return "", err
	}
	r.keysBySaleID[saleID] = key
	return key, nil
}

// scanForCaptchasKey searches all namespaces on all masters, because the namespace of saleID, which determines its hash
// tag, is stored only in the database.
func (r *CaptchaAnswerReader) scanForCaptchasKey(ctx context.Context, saleID domain.ID) (string, error) {
	pattern := buildCaptchasPattern(saleID)
	var foundKey atomic.Pointer[string]
	err := r.client.forEachMaster(ctx, func(ctx context.Context, master *redis.Client) error {
		iterator := master.Scan(ctx, 0, pattern, scanBatchSize).Iterator()
		for key := range iterator.Vals(ctx) {
			foundKey.Store(&key)
			break
		}
		return iterator.Err()
	})
	if key := foundKey.Load(); key != nil {
		return *key, nil
	}
	if err != nil {
		return "", fmt.Errorf("scan Redis keys: %w", err)
	}
	return "", fmt.Errorf("this Redis has no captcha of the sale: no key matches %s", pattern)
}
