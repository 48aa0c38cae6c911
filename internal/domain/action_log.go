package domain

// ActionLogEntry records one change made by staff.
type ActionLogEntry struct {
	ID        ID
	CreatedAt Timestamp
	ActorID   string
	Operation string
	Target    string
}
