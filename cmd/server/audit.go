package main

import (
	"context"
	"os"

	"seckill/internal/app"
	"seckill/internal/config"
)

type auditCommand struct {
	Stores  config.Stores `embed:""`
	SaleIDs []string      `name:"sale" env:"SECKILL_SALE" help:"Ids of the sales to audit. By default, all sales."`
}

// Run prints the audit of each sale, and returns an error if any has a discrepancy.
func (c *auditCommand) Run(ctx context.Context) error {
	return app.AuditSales(ctx, c.Stores, c.SaleIDs, os.Stdout)
}
