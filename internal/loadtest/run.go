// Package loadtest runs a sale against a deployment and validates the result. It implements the rehearse command.
package loadtest

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/schollz/progressbar/v3"

	"seckill/api"
	"seckill/internal/loadgen"
)

const (
	// cleanupTimeout limits the audit and the withdrawal, which also run after an interrupt.
	cleanupTimeout    = time.Minute
	maxPaymentTimeout = 30 * 24 * time.Hour // the limit in the OpenAPI spec
)

// Options describe a load test.
type Options struct {
	// Sale describes the sale. CreateFixture overrides its Name and IsLoadTest.
	Sale       loadgen.SaleSpec
	BuyerCount int
	// Scenario is the buyers' behaviour. Run overrides its Sale, Buyers and OnFinal.
	Scenario loadgen.Scenario
	// Timeout limits the scenario, without the setup and the cleanup.
	Timeout time.Duration
	// Progress, if not nil, receives a progress bar.
	Progress io.Writer
}

// Fixture is the sale and the buyers of a load test, before any purchase.
type Fixture struct {
	Sale   api.ManagedSale
	Buyers []loadgen.Buyer
}

// CreateFixture creates buyers with random subjects, and then their sale.
func CreateFixture(ctx context.Context, client *loadgen.Client, options Options) (Fixture, error) {
	subjectPrefix := "rehearsal-" + strings.ToLower(rand.Text()[:8]) + "-"
	buyers, err := client.CreateBuyers(ctx, subjectPrefix, options.BuyerCount)
	if err != nil {
		return Fixture{}, err
	}
	options.Sale.Name = "Rehearsal"
	options.Sale.IsLoadTest = true
	sale, err := client.CreateSale(ctx, options.Sale)
	if err != nil {
		return Fixture{}, err
	}
	return Fixture{Sale: sale, Buyers: buyers}, nil
}

// Run creates a sale, runs the scenario, audits the sale and withdraws it. An error that occurs after the scenario has
// started is reported in Result.Discrepancies.
func Run(ctx context.Context, client *loadgen.Client, options Options) (*Result, error) {
	// An order that expired during the scenario would release its unit, and the winners would exceed the stock.
	options.Sale.PaymentTimeout = min(options.Timeout+cleanupTimeout, maxPaymentTimeout)
	fixture, err := CreateFixture(ctx, client, options)
	if err != nil {
		return nil, err
	}
	report, scenarioErr := runScenario(ctx, client, fixture, options)

	cleanupCtx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanupTimeout)
	defer cancel()
	if report == nil {
		return nil, errors.Join(scenarioErr, client.WithdrawGoods(cleanupCtx, fixture.Sale.Goods.ID))
	}
	result := &Result{SaleID: fixture.Sale.ID, Stock: options.Sale.Stock, Report: report, Discrepancies: []string{}}
	result.recordError(scenarioErr)
	audit, err := client.AuditSale(cleanupCtx, fixture.Sale.ID)
	result.recordError(err)
	if err == nil {
		result.Audit = &audit
	}
	result.validateCounts()
	result.recordError(client.WithdrawGoods(cleanupCtx, fixture.Sale.Goods.ID))
	result.OK = len(result.Discrepancies) == 0
	return result, nil
}

func runScenario(ctx context.Context, client *loadgen.Client, fixture Fixture, options Options) (*loadgen.Report, error) {
	ctx, cancel := context.WithTimeout(ctx, options.Timeout)
	defer cancel()
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)

	progressWriter := cmp.Or(options.Progress, io.Discard)
	progressBar := progressbar.NewOptions(len(fixture.Buyers), progressbar.OptionSetWriter(progressWriter),
		progressbar.OptionSetDescription("buyers finished"), progressbar.OptionShowCount(),
		progressbar.OptionThrottle(200*time.Millisecond), progressbar.OptionSetRenderBlankState(true))
	defer func() { _, _ = fmt.Fprintln(progressWriter) }()

	scenario := options.Scenario
	scenario.Sale = fixture.Sale
	scenario.Buyers = fixture.Buyers
	scenario.OnFinal = func(loadgen.Buyer, loadgen.BuyerResult) { _ = progressBar.Add(1) }
	if options.Scenario.SolveCaptcha != nil {
		// The likely cause of a solver error is a wrong Redis URL, with which buyers would retry until the timeout.
		scenario.SolveCaptcha = func(ctx context.Context, saleID, buyerID string) (string, error) {
			answer, err := options.Scenario.SolveCaptcha(ctx, saleID, buyerID)
			if err != nil {
				abort(err)
			}
			return answer, err
		}
	}
	return client.RunScenario(ctx, scenario)
}
