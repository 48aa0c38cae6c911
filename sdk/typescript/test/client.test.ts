import assert from 'node:assert/strict'
import { test } from 'node:test'
import { sleep } from '../src/http.ts'
import { createIdempotentSender, unwrapResponse } from '../src/index.ts'
import { buyer, createFakeServer, createProblem, dropResponse, respondInSequence } from './fakeServer.ts'

const rejectToken = () => createProblem(401, 'unauthorized')

test('a GET is repeated after Retry-After', async (t) => {
  const handler = respondInSequence(
    () => createProblem(503, 'unavailable', { 'Retry-After': '2' }),
    () => buyer,
  )
  const { client, advanceTime, getRequests } = createFakeServer(t, { 'GET /me': handler }, { maxRetries: 2 })
  const pendingUser = unwrapResponse(client.api.GET('/me'))
  await advanceTime(1990)
  assert.equal(getRequests('GET /me').length, 1)
  await advanceTime(500)
  assert.deepEqual(await pendingUser, buyer)
})

test('a POST without an Idempotency-Key is not repeated', async (t) => {
  const { client, getRequests } = createFakeServer(t, { 'POST /auth/logout': dropResponse }, { maxRetries: 2 })
  await assert.rejects(unwrapResponse(client.api.POST('/auth/logout')), { code: 'network' })
  assert.equal(getRequests('POST /auth/logout').length, 1)
})

test('an idempotent sender keeps its key until a request succeeds', async (t) => {
  const routes = { 'POST /admin/users': respondInSequence(dropResponse, () => buyer) }
  const { client, advanceTime, getRequests } = createFakeServer(t, routes, { maxRetries: 1 })
  const body = { mobile: '13900000000', password: 'long enough', role: 'buyer' as const }
  const createUser = createIdempotentSender<typeof body, unknown>((options) => client.api.POST('/admin/users', options))
  await Promise.all([createUser(body), advanceTime(1000)])
  await createUser(body)
  const keys = getRequests('POST /admin/users').map(({ request }) => request.headers.get('Idempotency-Key'))
  assert.equal(keys.length, 3)
  assert.equal(keys[0], keys[1])
  assert.notEqual(keys[1], keys[2])
})

test('concurrent 401 responses share one refresh', async (t) => {
  const { client, getRequests } = createFakeServer(t, {
    'GET /me': ({ headers }) => (headers.get('Authorization') === 'Bearer access-2' ? buyer : rejectToken()),
    'POST /auth/refresh': () => ({ accessToken: 'access-2', refreshToken: 'refresh-2', user: buyer }),
  })
  const users = await Promise.all([1, 2].map(() => unwrapResponse(client.api.GET('/me'))))
  assert.deepEqual(users, [buyer, buyer])
  assert.equal(getRequests('POST /auth/refresh').length, 1)
})

test('a session survives a failed refresh, and ends with a rejected one', async (t) => {
  const routes = { 'GET /me': rejectToken, 'POST /auth/refresh': respondInSequence(dropResponse, rejectToken) }
  const { client } = createFakeServer(t, routes)
  await assert.rejects(unwrapResponse(client.api.GET('/me')), { code: 'network' })
  assert.equal(client.session.getState().session?.accessToken, 'access-1')
  await assert.rejects(unwrapResponse(client.api.GET('/me')), { code: 'unauthorized' })
  assert.deepEqual(client.session.getState(), { session: undefined, endReason: 'revoked' })
})

test('a rejected login token leaves the session unchanged', async (t) => {
  const { client } = createFakeServer(t, { 'GET /me': rejectToken })
  await assert.rejects(client.session.logInWithToken('expired'), { code: 'unauthorized' })
  assert.equal(client.session.getState().session?.accessToken, 'access-1')
})

for (const [name, serverLeadMs, slowResponseCount] of [
  ['slow responses do not delay a correct device clock', 0, Infinity],
  ['a slow first response is followed by a precise one', 3_600_000, 1],
] as const) {
  test(`server clock: ${name}`, async (t) => {
    const { client, advanceTime, getRequests } = createFakeServer(t, {
      async 'GET /time'() {
        const now = new Date(Date.now() + serverLeadMs).toISOString()
        if (getRequests('GET /time').length <= slowResponseCount) await sleep(3000)
        return { now }
      },
    })
    t.after(client.clock.subscribe(() => undefined))
    await advanceTime(3500)
    const errorMs = Date.now() + serverLeadMs - (client.clock.getNow() ?? 0)
    assert.ok(errorMs >= 0 && errorMs <= 50, `the clock is ${errorMs} ms behind`)
  })
}
