import assert from 'node:assert/strict'
import { createHmac } from 'node:crypto'
import { test, type TestContext } from 'node:test'
import { computeDrawFraction } from '../src/draw.ts'
import { createSaleFlow, verifyPublishedDraw } from '../src/index.ts'
import { createFakeServer, startTime } from './fakeServer.ts'

const statusRoute = 'GET /sales/1/queue'
const seed = 'ab'.repeat(32)

async function startFlow(t: TestContext, statusFields: object, saleFields: object = {}) {
  const progress = {
    admittedRank: 0,
    remaining: 9,
    status: 'open',
    pollAfterMs: 1000,
    lotterySize: 1e6,
    ranksPerMinute: 60,
  }
  const server = createFakeServer(t, {
    'GET /time': () => ({ now: new Date().toISOString() }),
    'GET /orders': () => ({ items: [] }),
    'GET /sales/1': () => ({ id: '1', status: 'open', queue: { joined: 1e6, seed }, ...saleFields }),
    'GET /sales/1/queue/progress': () => progress,
    [statusRoute]: () => ({ state: 'waiting', buyerId: 'buyer', pollAfterMs: 30_000, ...statusFields }),
  })
  const flow = createSaleFlow(server.client, '1')
  t.after(flow.subscribe(() => undefined))
  await server.advanceTime(500)
  const getStatusRequestCount = () => server.getRequests(statusRoute).length
  return { ...server, progress, getStatusRequestCount, getWaitingRoom: () => flow.getState().waitingRoom }
}

test('a buyer polls only the progress until admittedRank reaches checkAtRank', async (t) => {
  const server = await startFlow(t, { rank: 1000, checkAtRank: 800 })
  server.progress.admittedRank = 799
  await server.advanceTime(40_000)
  assert.equal(server.getStatusRequestCount(), 1)
  assert.partialDeepStrictEqual(server.getWaitingRoom().status, { position: 201, estimatedWaitSeconds: 201 })
  server.progress.admittedRank = 800
  await server.advanceTime(1200)
  assert.equal(server.getStatusRequestCount(), 2)
})

test('a hidden page polls the progress, and reports that the rank is called', async (t) => {
  const server = await startFlow(t, { rank: 1000, checkAtRank: 800 })
  server.visibility.update({ isVisible: false })
  server.progress.admittedRank = 800
  await server.advanceTime(3000)
  assert.equal(server.getStatusRequestCount(), 1)
  assert.equal(server.getWaitingRoom().needsAttention, true)
})

test('a small waiting room is polled at the start, whatever pollAfterMs is', async (t) => {
  const startsAt = new Date(startTime + 3000).toISOString()
  const server = await startFlow(t, {}, { status: 'upcoming', startsAt, queue: { joined: 2 } })
  await server.advanceTime(2400)
  assert.equal(server.getStatusRequestCount(), 1)
  await server.advanceTime(600)
  assert.equal(server.getStatusRequestCount(), 2)
})

test('a buyer with a high draw defers the request for the rank', async (t) => {
  const expectedFraction =
    createHmac('sha256', Buffer.from(seed, 'hex')).update('buyer').digest().readUInt32BE() / 2 ** 32
  assert.equal(await computeDrawFraction(seed, 'buyer'), expectedFraction)
  const server = await startFlow(t, {})
  while (!server.getWaitingRoom().status?.position) await server.advanceTime(100)
  assert.equal(server.getWaitingRoom().status?.position, Math.ceil(expectedFraction * 1e6))
  assert.equal(server.getStatusRequestCount(), 1)
})

for (const [name, digits, expected] of [
  ['accepts an ascending page', ['1', '5', '9'], true],
  ['rejects an unordered page', ['6', '5', '9'], false],
  ['rejects another draw at the rank', ['1', '4', '5'], false],
  ['rejects a page without the rank', ['1'], false],
] as const) {
  test(`verifyPublishedDraw ${name}`, async (t) => {
    const items = digits.map((digit, index) => ({ rank: index + 1, draw: digit.repeat(64) }))
    const { client } = createFakeServer(t, { 'GET /sales/1/queue/draw': () => ({ items }) })
    assert.equal(await verifyPublishedDraw(client, '1', 2, '5'.repeat(64)), expected)
  })
}
