package redisstore

// InventoryStore is the inventory cache. It holds the config, reserved units, captchas, purchase tokens and attempt
// results of each sale, and decides which attempts reach the database.
type InventoryStore struct {
	client     *Client
	keys       *keyspace
	outbox     *Outbox
	maxBacklog int64

	captchaCoalescer     *coalescer[*saleRequest]
	tokenCoalescer       *coalescer[*saleRequest]
	reservationCoalescer *coalescer[*saleRequest]
	resultCoalescer      *coalescer[*saleRequest]
	stateCoalescer       *coalescer[*saleStateRequest]
}

func newInventoryStore(client *Client, keys *keyspace, outbox *Outbox, maxBacklog int64) *InventoryStore {
	store := &InventoryStore{client: client, keys: keys, outbox: outbox, maxBacklog: maxBacklog}
	reservationBatcher := scriptBatcher[*saleRequest]{
		client:    client,
		script:    reserveInventoryScript,
		compare:   compareSaleRequests,
		buildCall: store.buildReservationCall,
		onSuccess: store.publishAcceptedEntry,
	}
	// The stage names are public metric labels.
	store.captchaCoalescer = newSaleCoalescer("captcha", client, keys, storeCaptchaAnswerScript)
	store.tokenCoalescer = newSaleCoalescer("path", client, keys, issuePurchaseTokenScript)
	store.reservationCoalescer = newCoalescer("claim", reservationBatcher.executeBatch)
	store.resultCoalescer = newSaleCoalescer("result", client, keys, getAttemptResultScript)
	store.stateCoalescer = newCoalescer("state", store.executeStateRequests)
	return store
}
