package waitingroom

import (
	"context"
	"slices"
	"time"

	"seckill/internal/batch"
	"seckill/internal/domain"
)

// loadTimeout bounds one read of a queue log. The next read continues from where it stopped.
const loadTimeout = 15 * time.Second

type commitRequest struct {
	batch.Status
	command *domain.QueueCommand // nil to change no membership
}

// readLog adds to the index every chunk that was committed before the call.
func (r *room) readLog() error {
	request := new(batch.Status)
	<-r.reads.Enqueue(request)
	return request.Err
}

func (r *room) executeReads(ctx context.Context, requests []*batch.Status) {
	err := r.readNewChunks(ctx)
	if err == nil && !r.isLoaded.Load() && r.index.GetPosition().Sequence == 0 {
		err = r.importJournal(ctx)
	}
	if err != nil {
		batch.FailAll(requests, err)
		return
	}
	r.isLoaded.Store(true)
}

func (r *room) readNewChunks(ctx context.Context) error {
	return r.service.Logs.ForEachQueueLogChunk(ctx, r.saleID, r.index.GetPosition().Sequence, r.index.ApplyChunk)
}

// commitCommand commits command, which may be nil, together with those of concurrent calls. When it returns, the index
// has the command's effect and every earlier commit. After the end of the sale a command has no effect.
func (r *room) commitCommand(command *domain.QueueCommand) error {
	request := &commitRequest{command: command}
	<-r.commits.Enqueue(request)
	return request.Err
}

// sealIfStarted seals the lottery if the stored start of the sale has been reached.
func (r *room) sealIfStarted() error {
	if !r.isLoaded.Load() || r.index.GetPosition().IsSealed {
		return nil
	}
	return r.commitCommand(nil)
}

// executeCommits appends one chunk under the sale's lock. The clock is read under that lock, so each join is either
// before the seal on every node, or after it on every node.
func (r *room) executeCommits(ctx context.Context, requests []*commitRequest) {
	commands := make([]domain.QueueCommand, 0, len(requests))
	for _, request := range requests {
		if request.command != nil {
			commands = append(commands, *request.command)
		}
	}
	var chunk domain.QueueLogChunk
	err := r.withLockedLog(ctx, func(ctx context.Context, sale *domain.Sale) error {
		now := r.service.Clock.Now()
		if sale.HasEnded(now) {
			r.hasEnded.Store(true)
			commands = nil
		}
		records, joinedCount := r.index.PlanRecords(commands, sale.HasStarted(now) && !sale.WasClosedBeforeStart())
		chunk = domain.QueueLogChunk{}
		if len(records) == 0 {
			return nil
		}
		chunk = domain.QueueLogChunk{Sequence: r.index.GetPosition().Sequence + 1, Records: records}
		return r.service.Logs.AppendQueueLog(ctx, r.saleID, chunk, joinedCount)
	})
	if err != nil {
		batch.FailAll(requests, err)
		return
	}
	r.index.ApplyChunk(chunk)
}

// withLockedLog calls write in a transaction that holds the sale's lock, with the index at the end of the log.
func (r *room) withLockedLog(ctx context.Context, write func(context.Context, *domain.Sale) error) error {
	return r.service.DB.WithBatchTx(ctx, func(ctx context.Context) error {
		sale, err := r.service.Logs.LockQueueLog(ctx, r.saleID)
		if err != nil {
			return err
		}
		if err := r.readNewChunks(ctx); err != nil {
			return err
		}
		return write(ctx, sale)
	})
}

// importJournal starts the log of a waiting room whose joins are stored only in its journal.
func (r *room) importJournal(ctx context.Context) error {
	journal, err := r.service.readJournal(ctx, r.saleID)
	if err != nil {
		return err
	}
	records, joinedCount, err := journal.ListJoins()
	if err != nil || len(records) == 0 {
		return err
	}
	err = r.withLockedLog(ctx, func(ctx context.Context, _ *domain.Sale) error {
		if r.index.GetPosition().Sequence != 0 {
			return nil // another node has imported it
		}
		var chunk domain.QueueLogChunk
		for chunk.Records = range slices.Chunk(records, maxRecordsPerChunk) {
			chunk.Sequence++
			if err := r.service.Logs.AppendQueueLog(ctx, r.saleID, chunk, joinedCount); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return r.readNewChunks(ctx)
}
