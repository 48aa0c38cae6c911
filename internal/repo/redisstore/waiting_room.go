package redisstore

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"seckill/internal/domain"
)

var (
	pollWaitingRoomScript    = mustLoadScript("poll_waiting_room")
	restoreWaitingRoomScript = mustLoadScript("restore_waiting_room")
)

// Indexes of the values that follow the entry state in a reply of lua/scripts/poll_waiting_room.lua.
const (
	pollDetail = iota
	pollWindow
	pollRemaining
	pollHasPendingUnits
	pollAnnouncedRank
	pollAdmittedRank
	pollClaimCount
	pollAdmittedCount
	pollValueCount
)

var saleStatusByWindow = map[string]domain.SaleStatus{
	"open":                        domain.SaleStatusOpen,
	string(domain.CodeNotStarted): domain.SaleStatusUpcoming,
	string(domain.CodePaused):     domain.SaleStatusPaused,
	string(domain.CodeEnded):      domain.SaleStatusEnded,
}

// WaitingRoomStore holds the front of each waiting room, and a journal of its admissions. Every call advances the front.
type WaitingRoomStore struct {
	client        *Client
	keys          *keyspace
	pollCoalescer *coalescer[*saleRequest]
}

func newWaitingRoomStore(client *Client, keys *keyspace, maxBacklog int64) *WaitingRoomStore {
	// "place" is a public metric label.
	pollCoalescer := newSaleCoalescer("place", client, keys, pollWaitingRoomScript, maxBacklog, domain.QueueLookahead)
	return &WaitingRoomStore{client: client, keys: keys, pollCoalescer: pollCoalescer}
}

// computeMemberKey returns the key of buyerID in the waiting room of sale, or "" if sale has none.
func computeMemberKey(sale *domain.Sale, buyerID string) string {
	if !sale.HasWaitingRoom() {
		return ""
	}
	return sale.ComputeLotteryHash(buyerID).MemberKey()
}

// EntryRequest identifies a buyer's rank in a waiting room whose queue log has reached Log.
type EntryRequest struct {
	SaleID  domain.ID
	Log     domain.QueueLogPosition
	BuyerID string
	Hash    domain.LotteryHash
	Rank    int64
}

// PollEntry renews the claim of a waiting buyer, and admits them if a unit is free for it. The state is
// domain.EntryStateLeft also if the buyer has a later rank than entry.Rank.
func (s *WaitingRoomStore) PollEntry(entry EntryRequest) (domain.QueuePoll, error) {
	poll, detail, err := s.executeAction("poll", entry)
	switch poll.State {
	case domain.EntryStateWaiting:
		poll.Position = detail
	case domain.EntryStateAdmitted:
		poll.AdmissionEndsAt = domain.Timestamp(detail)
	}
	return poll, err
}

// RemoveEntry gives up the claim or the admission of a buyer. It returns false if they have consumed their admission.
func (s *WaitingRoomStore) RemoveEntry(entry EntryRequest) (isRemoved bool, err error) {
	poll, _, err := s.executeAction("leave", entry)
	return poll.State == domain.EntryStateLeft, err
}

// AdvanceFront ends the admissions and claims that are due, and announces further ranks. One call does a bounded amount
// of that work. Deadlines run only while calls are less than a second apart.
func (s *WaitingRoomStore) AdvanceFront(
	saleID domain.ID, log domain.QueueLogPosition,
) (front domain.QueueFront, hasMoreWork bool, err error) {
	poll, detail, err := s.executeAction("advance", EntryRequest{SaleID: saleID, Log: log})
	return poll.Front, detail == 1, err
}

func (s *WaitingRoomStore) executeAction(action string, entry EntryRequest) (poll domain.QueuePoll, detail int64, err error) {
	request := s.client.newSaleRequest(entry.SaleID, true)
	request.arguments.appendString(action)
	request.arguments.appendString(entry.BuyerID)
	request.arguments.appendString(entry.Hash.MemberKey())
	request.arguments.appendInt(entry.Rank)
	request.arguments.appendInt(entry.Log.Sequence)
	request.arguments.appendInt(entry.Log.RankCount)
	request.arguments.appendInt(entry.Log.JoinedCount)
	reply, err := s.pollCoalescer.executeRequest(request)
	if err != nil {
		return poll, 0, err
	}
	values := strings.Fields(reply.detail)
	if len(values) != pollValueCount {
		return poll, 0, fmt.Errorf("poll waiting room of sale %s: malformed reply %q", entry.SaleID, reply.detail)
	}
	front := domain.QueueFront{
		Status:          saleStatusByWindow[values[pollWindow]],
		Remaining:       parseInt(values[pollRemaining]),
		HasPendingUnits: values[pollHasPendingUnits] == "1",
		AnnouncedRank:   parseInt(values[pollAnnouncedRank]),
		AdmittedRank:    parseInt(values[pollAdmittedRank]),
		ClaimCount:      parseInt(values[pollClaimCount]),
		AdmittedCount:   parseInt(values[pollAdmittedCount]),
	}
	if front.Status == domain.SaleStatusOpen && front.Remaining == 0 {
		front.Status = domain.SaleStatusSoldOut
	}
	return domain.QueuePoll{Front: front, State: domain.EntryState(reply.status)}, parseInt(values[pollDetail]), nil
}

// RestoreEntries restores the front of a sale from entries, which hold every rank from 1 in ascending order. An entry
// needs a MemberKey only if it is its buyer's latest, and is admitted, missed or consumed.
func (s *WaitingRoomStore) RestoreEntries(ctx context.Context, saleID domain.ID, entries []domain.QueueEntry) error {
	for callEntries := range slices.Chunk(entries, maxRecordsPerCall) {
		request := s.client.newSaleRequest(saleID, true)
		for _, entry := range callEntries {
			request.arguments.appendInt(entry.Rank)
			request.arguments.appendString(string(entry.State))
			request.arguments.appendString(entry.MemberKey)
		}
		if _, err := s.client.runScript(ctx, restoreWaitingRoomScript, buildSaleCall(s.keys, request)); err != nil {
			return fmt.Errorf("restore waiting room of sale %s: %w", saleID, err)
		}
	}
	return nil
}
