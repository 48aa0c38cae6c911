// Package loadgen simulates buyers through the public API, for load tests, race tests, fault injection and benchmarks.
// It shares no logic with the server, so its results check the server independently.
package loadgen

import (
	"bytes"
	"context"
	"encoding/json/v2"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"seckill/api"
)

const (
	basePath = "/api/v1"
	// requestTimeout must be well above the long poll's resultWaitSeconds.
	requestTimeout = 15 * time.Second
)

// Client calls the nodes of one deployment round-robin. It is safe for concurrent use.
type Client struct {
	apiURLs      []string
	adminKey     string
	transport    *http.Transport
	requestCount atomic.Uint64
}

// NewClient takes the base URL of each node, such as http://127.0.0.1:8080. baseURLs must not be empty.
func NewClient(adminKey string, baseURLs ...string) *Client {
	client := &Client{adminKey: adminKey, transport: &http.Transport{
		MaxIdleConnsPerHost: 1 << 16,
		IdleConnTimeout:     30 * time.Second,
		DisableCompression:  true,
	}}
	for _, baseURL := range baseURLs {
		origin := strings.TrimSuffix(strings.TrimRight(baseURL, "/"), basePath)
		client.apiURLs = append(client.apiURLs, origin+basePath)
	}
	return client
}

// Close closes the client's idle connections.
func (c *Client) Close() { c.transport.CloseIdleConnections() }

// APIError is a response with a status other than 2xx. Code is empty for a proxy's error page.
type APIError struct {
	api.Problem
	RetryAfter time.Duration
}

func (e *APIError) Error() string {
	return fmt.Sprintf("%d %s: %s", e.Status, e.Code, e.Detail)
}

func (e *APIError) hasPendingUnits() bool { return e.MayReturn != nil && *e.MayReturn }

// CallAdmin is Call with the admin key as the token.
func (c *Client) CallAdmin(ctx context.Context, method, route string, input, output any) error {
	return c.Call(ctx, c.adminKey, method, route, input, output)
}

// Call sends one request to a route under /api/v1, with input as its JSON body, and decodes the response into output.
// token may be empty, and input and output may be nil. JSON names are matched case-sensitively. After an error that is
// not an *APIError, it is unknown whether the server processed the request.
func (c *Client) Call(ctx context.Context, token, method, route string, input, output any) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	request, err := c.newRequest(ctx, token, method, route, input)
	if err != nil {
		return fmt.Errorf("build request: %w", err)
	}
	response, err := c.transport.RoundTrip(request)
	if err != nil {
		return fmt.Errorf("send request: %w", err)
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return readAPIError(response)
	}
	if output == nil {
		_, err = io.Copy(io.Discard, response.Body)
	} else {
		err = json.UnmarshalRead(response.Body, output)
	}
	if err != nil {
		return fmt.Errorf("read response: %w", err)
	}
	return nil
}

func (c *Client) newRequest(ctx context.Context, token, method, route string, input any) (*http.Request, error) {
	var body io.Reader
	if input != nil {
		encoded, err := json.Marshal(input)
		if err != nil {
			return nil, err
		}
		body = bytes.NewReader(encoded)
	}
	nodeIndex := c.requestCount.Add(1) % uint64(len(c.apiURLs))
	request, err := http.NewRequestWithContext(ctx, method, c.apiURLs[nodeIndex]+route, body)
	if err != nil {
		return nil, err
	}
	if input != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	if token != "" {
		request.Header.Set("Authorization", "Bearer "+token)
	}
	return request, nil
}

func readAPIError(response *http.Response) error {
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return fmt.Errorf("read error response: %w", err)
	}
	apiErr := &APIError{}
	if err := json.Unmarshal(body, &apiErr.Problem); err != nil {
		apiErr.Detail = http.StatusText(response.StatusCode)
	}
	apiErr.Status = response.StatusCode
	if seconds, err := strconv.Atoi(response.Header.Get("Retry-After")); err == nil {
		apiErr.RetryAfter = time.Duration(seconds) * time.Second
	}
	return apiErr
}
