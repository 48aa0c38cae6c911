package waitingroom

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/singleflight"

	"seckill/internal/batch"
	"seckill/internal/domain"
	"seckill/internal/repo/sqlstore"
)

const (
	// idleTimeout is how long a room stays in memory without a request or an open admission.
	idleTimeout = 5 * time.Minute
	// preloadTime is how long before its start a room is loaded, so that the first admission does not wait for that.
	preloadTime = 2 * time.Minute
	// maxEndedRooms bounds the rooms that requests for the draws of past sales can keep in memory.
	maxEndedRooms = 8
	// maxRecordsPerChunk keeps a row of the queue log below 140 kB.
	maxRecordsPerChunk = 4096
)

// room is this node's view of one waiting room.
type room struct {
	service *Service
	saleID  domain.ID
	// sale is the copy that the first request had, so only its immutable fields are read. It is nil until then.
	sale       atomic.Pointer[domain.Sale]
	lastUsedAt atomic.Int64 // a domain.Timestamp

	index    domain.QueueIndex
	isLoaded atomic.Bool // index has reached the end of the log at least once
	hasEnded atomic.Bool
	reads    *batch.Coalescer[*batch.Status]
	commits  *batch.Coalescer[*commitRequest]

	progress atomic.Pointer[progressSnapshot]
	advances singleflight.Group
}

// getRoom returns the room of saleID, which may not be loaded, and marks it as used.
func (s *Service) getRoom(saleID domain.ID) *room {
	stored, found := s.rooms.Load(saleID)
	if !found {
		stored, _ = s.rooms.LoadOrStore(saleID, s.newRoom(saleID))
	}
	r := stored.(*room)
	r.markUsed()
	return r
}

func (s *Service) newRoom(saleID domain.ID) *room {
	r := &room{service: s, saleID: saleID}
	r.markUsed()
	r.reads = batch.NewCoalescer(batch.CoalescerConfig[*batch.Status]{
		Stage: "queue_log_read", Execute: r.executeReads, Timeout: loadTimeout,
	})
	r.commits = batch.NewCoalescer(batch.CoalescerConfig[*commitRequest]{
		Stage: "queue_log_write", Execute: r.executeCommits, Timeout: sqlstore.QueryTimeout, MaxSize: maxRecordsPerChunk,
	})
	return r
}

// loadRoom returns the room of sale with its index loaded.
func (s *Service) loadRoom(sale *domain.Sale) (*room, error) {
	r := s.getRoom(sale.ID)
	if r.sale.Load() == nil {
		r.sale.Store(sale)
	}
	// A stale copy of the sale can have an end that has since been moved, so hasEnded can become false again.
	if hasEnded := sale.HasEnded(s.Clock.Now()); hasEnded != r.hasEnded.Load() {
		r.hasEnded.Store(hasEnded)
	}
	if r.isLoaded.Load() {
		return r, nil
	}
	return r, r.readLog()
}

func (r *room) markUsed() {
	// Most requests only read lastUsedAt, so that they do not contend for it.
	if now := r.service.Clock.Now(); now.Sub(domain.Timestamp(r.lastUsedAt.Load())).Abs() >= time.Second {
		r.lastUsedAt.Store(int64(now))
	}
}

func (s *Service) listRooms() (rooms []*room) {
	for _, stored := range s.rooms.Range {
		rooms = append(rooms, stored.(*room))
	}
	return rooms
}

// forEachRoom calls visit concurrently for each room in memory, and returns the errors that are not domain errors.
// A domain error means that the sale is being rebuilt.
func (s *Service) forEachRoom(visit func(*room) error) error {
	rooms := s.listRooms()
	errs := make([]error, len(rooms))
	var visits sync.WaitGroup
	for i, r := range rooms {
		visits.Go(func() {
			if err := visit(r); domain.GetErrorCode(err) == "" {
				errs[i] = err
			}
		})
	}
	visits.Wait()
	return errors.Join(errs...)
}

// SyncRooms drops the rooms that are no longer needed from memory, and reads what other nodes have added to the logs of
// the others. It seals the lottery of a sale that has started.
func (s *Service) SyncRooms(context.Context) error {
	s.evictRooms()
	return s.forEachRoom(func(r *room) error {
		if r.hasEnded.Load() {
			return nil
		}
		if progress := r.progress.Load(); progress != nil && progress.Status != domain.SaleStatusUpcoming {
			if err := r.sealIfStarted(); err != nil {
				return err
			}
		}
		return r.readLog()
	})
}

func (s *Service) evictRooms() {
	rooms := s.listRooms()
	slices.SortFunc(rooms, func(a, b *room) int { return cmp.Compare(b.lastUsedAt.Load(), a.lastUsedAt.Load()) })
	now := s.Clock.Now()
	endedCount := 0
	for _, r := range rooms {
		hasEnded := r.hasEnded.Load()
		if hasEnded {
			endedCount++
		}
		if now.Sub(domain.Timestamp(r.lastUsedAt.Load())) >= idleTimeout || (hasEnded && endedCount > maxEndedRooms) {
			s.rooms.CompareAndDelete(r.saleID, r)
		}
	}
}

// PreloadRooms has SyncRooms load the rooms of the sales that are about to start.
func (s *Service) PreloadRooms(ctx context.Context) error {
	now := s.Clock.Now()
	saleIDs, err := s.Logs.ListJoinedSalesStartingIn(ctx, now, now.Add(preloadTime))
	for _, saleID := range saleIDs {
		s.getRoom(saleID)
	}
	return err
}
