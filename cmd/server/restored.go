package main

import (
	"context"
	"os"

	"seckill/internal/app"
	"seckill/internal/config"
)

type restoredCommand struct {
	Stores config.Stores `embed:""`
}

// Run gives a restored database a new namespace, so that it ignores Redis keys and messages written after the backup.
func (c *restoredCommand) Run(ctx context.Context) error {
	return app.RenewNamespace(ctx, c.Stores, os.Stdout)
}
