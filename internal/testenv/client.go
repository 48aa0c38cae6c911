package testenv

import (
	"bytes"
	"encoding/json/v2"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"seckill/api"
)

// JSON is a request body. Unlike the types in api, it can hold an explicit zero value or a value of the wrong type.
type JSON = map[string]any

// A Client calls the API, and fails the test on a response that violates openapi.yaml. Its methods take the paths of
// the OpenAPI spec, without the /api/v1 base path. It is safe for concurrent use, and each With method returns a copy.
type Client struct {
	// URL is the server's origin, with no path.
	URL   string
	Token string
	HTTP  *http.Client

	test           T
	header         http.Header
	omitBasePath   bool
	skipValidation bool
}

// NewClient returns a client with no token.
func NewClient(t T, url string) Client {
	transport := &http.Transport{MaxIdleConnsPerHost: 512}
	t.Cleanup(transport.CloseIdleConnections)
	httpClient := &http.Client{Transport: transport, Timeout: DefaultTimeout}
	return Client{URL: url, HTTP: httpClient, test: t, header: http.Header{}}
}

// WithToken returns a client that sends token as its bearer token.
func (c Client) WithToken(token string) Client {
	c.Token = token
	return c
}

// WithT returns a client that reports failures to t, such as a subtest.
func (c Client) WithT(t T) Client {
	c.test = t
	return c
}

// WithHeader returns a client that sets the header name to value.
func (c Client) WithHeader(name, value string) Client {
	c.header = c.header.Clone()
	c.header.Set(name, value)
	return c
}

// WithoutBasePath returns a client for routes outside the OpenAPI spec, such as /healthz. It neither prepends /api/v1
// nor validates responses.
func (c Client) WithoutBasePath() Client {
	c.omitBasePath = true
	return c.WithoutValidation()
}

// WithoutValidation returns a client that does not validate responses, for a build whose spec differs from this one.
func (c Client) WithoutValidation() Client {
	c.skipValidation = true
	return c
}

// Get sends a GET request with Do.
func (c Client) Get(path string) Response {
	c.test.Helper()
	return c.Do(http.MethodGet, path, nil)
}

// Post sends a POST request with Do.
func (c Client) Post(path string, body any) Response {
	c.test.Helper()
	return c.Do(http.MethodPost, path, body)
}

// Put sends a PUT request with Do.
func (c Client) Put(path string, body any) Response {
	c.test.Helper()
	return c.Do(http.MethodPut, path, body)
}

// Patch sends a PATCH request with Do.
func (c Client) Patch(path string, body any) Response {
	c.test.Helper()
	return c.Do(http.MethodPatch, path, body)
}

// Do sends a request, and fails the test on a transport error. A string or io.Reader body is sent unchanged, nil sends
// no body, and any other value is encoded as JSON.
func (c Client) Do(method, path string, body any) Response {
	c.test.Helper()
	response, err := c.TryRequest(method, path, body)
	require.NoError(c.test, err)
	return response
}

// TryRequest is like Do, but returns transport errors. Use it when the server may be down.
func (c Client) TryRequest(method, path string, body any) (Response, error) {
	c.test.Helper()
	if !c.omitBasePath {
		path = "/api/v1" + path
	}
	request, err := http.NewRequest(method, c.URL+path, c.encodeBody(body))
	require.NoError(c.test, err)
	request.Header = c.header.Clone()
	if request.Body != nil && request.Header.Get("Content-Type") == "" {
		request.Header.Set("Content-Type", "application/json")
	}
	if c.Token != "" {
		request.Header.Set("Authorization", "Bearer "+c.Token)
	}

	httpResponse, err := c.HTTP.Do(request)
	if err != nil {
		return Response{}, err
	}
	defer httpResponse.Body.Close()
	response := Response{
		Status: httpResponse.StatusCode, Header: httpResponse.Header, test: c.test, requestLine: method + " " + path,
	}
	response.Body, err = io.ReadAll(httpResponse.Body)
	if err != nil {
		return Response{}, fmt.Errorf("read response body of %s: %w", response.requestLine, err)
	}
	if !c.skipValidation {
		assert.NoError(c.test, validateResponse(request, response), "%s violates the OpenAPI spec", response)
	}
	return response, nil
}

func (c Client) encodeBody(body any) io.Reader {
	c.test.Helper()
	switch body := body.(type) {
	case nil:
		return nil
	case io.Reader:
		return body
	case string:
		return strings.NewReader(body)
	case JSON:
		if body == nil {
			return nil
		}
	}
	encoded, err := json.Marshal(body, json.Deterministic(true))
	require.NoError(c.test, err)
	return bytes.NewReader(encoded)
}

// A Response is an HTTP response whose body has been read in full.
type Response struct {
	Status int
	Header http.Header
	Body   []byte

	test        T
	requestLine string
}

// maxPrintedBodyBytes limits the response body in failure messages.
const maxPrintedBodyBytes = 2000

// String formats the request line, the status and the start of the body.
func (r Response) String() string {
	return r.requestLine + " -> " + http.StatusText(r.Status) + " " + string(r.Body[:min(len(r.Body), maxPrintedBodyBytes)])
}

// RequireStatus fails the test unless the response has the given status.
func (r Response) RequireStatus(status int) Response {
	r.test.Helper()
	require.Equal(r.test, status, r.Status, "%s", r)
	return r
}

// RequireProblem fails the test unless the response is a problem document with the given code.
func (r Response) RequireProblem(code api.ProblemCode) api.Problem {
	r.test.Helper()
	require.GreaterOrEqual(r.test, r.Status, http.StatusBadRequest, "%s", r)
	problem := DecodeJSON[api.Problem](r)
	require.Equal(r.test, code, problem.Code, "%s", r)
	require.Equal(r.test, r.Status, problem.Status, "%s", r)
	return problem
}

// DecodeJSON decodes the body of r. Member names are case-sensitive, so the fields of V need json tags.
func DecodeJSON[V any](r Response) V {
	r.test.Helper()
	var value V
	require.NoError(r.test, json.Unmarshal(r.Body, &value), "%s", r)
	return value
}
