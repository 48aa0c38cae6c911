package domain

import "cmp"

// DefaultPageSize applies when PageRequest.Limit is 0.
const DefaultPageSize = 50

// PageRequest selects up to Limit entries after Cursor, newest first.
type PageRequest struct {
	Cursor string
	Limit  int
}

// Size returns the maximum number of entries in the page.
func (p PageRequest) Size() int { return cmp.Or(p.Limit, DefaultPageSize) }

// ErrInvalidCursor is returned for a cursor that the list cannot have issued.
var ErrInvalidCursor = NewValidationError("cursor", "is not a nextCursor of this list")

// Page is one page of a list. NextCursor is empty on the last page.
type Page[T any] struct {
	Items      []T
	NextCursor string
}

// NewPage returns the page for request. entries holds one entry more than request.Size() if another page follows.
func NewPage[T any](entries []T, request PageRequest, formatCursor func(T) string) Page[T] {
	size := request.Size()
	if len(entries) <= size {
		return Page[T]{Items: entries}
	}
	return Page[T]{Items: entries[:size], NextCursor: formatCursor(entries[size-1])}
}

// SelectPage returns the page for request of a short list that is wholly in entries. Without a limit, the page has all
// the entries after the cursor. formatCursor must return a unique value for each entry.
func SelectPage[T any](entries []T, request PageRequest, formatCursor func(T) string) (Page[T], error) {
	if request.Cursor != "" {
		index, found := findIndex(entries, func(entry T) bool { return formatCursor(entry) == request.Cursor })
		if !found {
			return Page[T]{}, ErrInvalidCursor
		}
		entries = entries[index+1:]
	}
	request.Limit = cmp.Or(request.Limit, len(entries))
	return NewPage(entries, request, formatCursor), nil
}
