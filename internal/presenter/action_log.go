package presenter

import (
	"seckill/api"
	"seckill/internal/domain"
)

// NewActionList returns a page of the action log.
func NewActionList(page domain.Page[domain.ActionLogEntry]) api.ActionList {
	return api.ActionList{Items: mapSlice(page.Items, newAction), NextCursor: toNullableCursor(page.NextCursor)}
}

func newAction(entry domain.ActionLogEntry) api.Action {
	return api.Action{
		ID:        entry.ID.String(),
		At:        entry.CreatedAt.Time(),
		ActorID:   entry.ActorID,
		Operation: entry.Operation,
		Target:    entry.Target,
	}
}
