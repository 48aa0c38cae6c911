package handler

import (
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestServeFile_CompressesAndRevalidates(t *testing.T) {
	content := strings.Repeat("<p>text</p>", 100)
	server := newCompressedFileServer(fstest.MapFS{storefrontIndexFile: {Data: []byte(content)}})
	requestIndex := func(method, acceptEncoding, ifNoneMatch string) *httptest.ResponseRecorder {
		request := httptest.NewRequest(method, "/sales/1", nil)
		request.Header = http.Header{"Accept-Encoding": {acceptEncoding}, "If-None-Match": {ifNoneMatch}}
		recorder := httptest.NewRecorder()
		server.serveFile(recorder, request, storefrontIndexFile)
		return recorder
	}

	compressed := requestIndex(http.MethodGet, "gzip, br", "")
	require.Equal(t, "gzip", compressed.Header().Get("Content-Encoding"))
	assert.Equal(t, "Accept-Encoding", compressed.Header().Get("Vary"))
	reader, err := gzip.NewReader(compressed.Body)
	require.NoError(t, err)
	decompressed, err := io.ReadAll(reader)
	require.NoError(t, err)
	assert.Equal(t, content, string(decompressed))

	etag := compressed.Header().Get("ETag")
	assert.Regexp(t, `^"[^"]+"$`, etag)
	assert.Equal(t, etag, requestIndex(http.MethodHead, "gzip", "").Header().Get("ETag"))
	for _, ifNoneMatch := range []string{etag, "W/" + etag} {
		revalidated := requestIndex(http.MethodGet, "gzip", ifNoneMatch)
		assert.Equal(t, http.StatusNotModified, revalidated.Code, ifNoneMatch)
		assert.Equal(t, etag, revalidated.Header().Get("ETag"), ifNoneMatch)
	}
	assert.Equal(t, content, requestIndex(http.MethodGet, "identity", etag).Body.String())
}
