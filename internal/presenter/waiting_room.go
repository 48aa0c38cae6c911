package presenter

import (
	"math"

	"seckill/api"
	"seckill/internal/domain"
)

// NewQueueStatus returns the status of buyerID in a waiting room.
func NewQueueStatus(status domain.QueueStatus, buyerID string) api.QueueStatus {
	body := api.QueueStatus{
		State:       api.QueueState(status.State),
		Reason:      api.QueueReason(status.Reason),
		BuyerID:     buyerID,
		Rank:        status.Rank,
		Position:    status.Position,
		TurnEndsAt:  toOptionalTime(status.AdmissionEndsAt),
		Remaining:   status.Remaining,
		PollAfterMs: max(1, status.PollAfter.Milliseconds()),
	}
	if status.Rank != 0 {
		body.CheckAtRank = new(status.GetCheckAtRank())
		body.EstimatedWaitSeconds = new(int64(math.Ceil(status.EstimatedWait.Seconds())))
	}
	if status.InLottery {
		body.Draw = status.LotteryHash.Hex()
	}
	return body
}

// NewAdmissionProgress returns the progress document of a waiting room.
func NewAdmissionProgress(progress domain.AdmissionProgress) api.AdmissionProgress {
	return api.AdmissionProgress{
		AdmittedRank:   progress.AdmittedRank,
		Remaining:      progress.Remaining,
		Status:         api.SaleStatus(progress.Status),
		PollAfterMs:    progress.PollAfter.Milliseconds(),
		LotterySize:    progress.LotterySize,
		RanksPerMinute: progress.RanksPerMinute,
	}
}

// NewDrawList returns a page of the published lottery.
func NewDrawList(page domain.Page[domain.Draw]) api.DrawList {
	draws := mapSlice(page.Items, func(draw domain.Draw) api.Draw { return api.Draw{Rank: draw.Rank, Draw: draw.Hash.Hex()} })
	return api.DrawList{Items: draws, NextCursor: toNullableCursor(page.NextCursor)}
}
