import type { TestContext } from 'node:test'
import { createClient, createMemoryStorage, createStore, type ClientOptions, type User } from '../src/index.ts'

type Handler = (request: Request) => unknown

export const startTime = Date.parse('2030-01-01T00:00:00Z')
export const buyer = { id: 'buyer', role: 'buyer' } as User

export const createProblem = (status: number, code: string, headers?: HeadersInit) =>
  Response.json({ status, code, detail: code }, { status, headers })

/** Returns a handler that calls each of `handlers` once, and then repeats the last one. */
export function respondInSequence(...handlers: Handler[]): Handler {
  let callCount = 0
  return (request) => handlers[Math.min(callCount++, handlers.length - 1)]?.(request)
}

export function dropResponse(): never {
  throw new TypeError('fetch failed')
}

/** Creates a logged-in client with simulated time. `routes` maps `METHOD /path` to a Response or a JSON body. */
export function createFakeServer(t: TestContext, routes: Record<string, Handler>, options?: Partial<ClientOptions>) {
  t.mock.timers.enable({ apis: ['setTimeout', 'Date'], now: startTime })
  t.mock.method(performance, 'now', () => Date.now() - startTime)
  const requests: { route: string; request: Request; time: number }[] = []
  const visibility = createStore({ isVisible: true })
  const clientOptions: ClientOptions = {
    origin: 'http://seckill.test',
    storage: createMemoryStorage(),
    visibility,
    maxRetries: 0,
    async fetch(input) {
      const request = input as Request
      const route = `${request.method} ${new URL(request.url).pathname.replace('/api/v1', '')}`
      requests.push({ route, request, time: Date.now() })
      const result = (await routes[route]?.(request)) ?? createProblem(404, 'not_found')
      return result instanceof Response ? result : Response.json(result)
    },
    ...options,
  }
  const client = createClient(clientOptions)
  client.session.set({ accessToken: 'access-1', refreshToken: 'refresh-1', user: buyer })
  return {
    client,
    clientOptions,
    visibility,
    getRequests: (route: string) => requests.filter((entry) => entry.route === route),
    /** Advances the simulated time by `durationMs`, and lets pending promises settle after each step. */
    async advanceTime(durationMs: number) {
      for (let elapsedMs = 0; elapsedMs < durationMs; elapsedMs += 10) {
        await new Promise(setImmediate)
        t.mock.timers.tick(10)
      }
    },
  }
}
