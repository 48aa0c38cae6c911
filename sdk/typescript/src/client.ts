import { type Api, createApi } from './api.ts'
import { createServerClock, type ServerClock } from './clock.ts'
import { createTransport } from './http.ts'
import { createDefaultVisibility, getDefaultStorage, type KeyValueStorage, type Visibility } from './platform.ts'
import { createSession, type SessionManager } from './session.ts'

export interface ClientOptions {
  /** The server's origin, such as `https://sale.example.com`. */
  origin: string
  /** Holds the session and pending purchases. Defaults to `localStorage` in a browser, and to memory elsewhere. */
  storage?: KeyValueStorage
  /** Defaults to the document's visibility in a browser, and to always visible elsewhere. */
  visibility?: Visibility
  /** How often a GET, or a request with an Idempotency-Key, is repeated after a transient error. Defaults to 2. */
  maxRetries?: number
  fetch?: typeof fetch
}

export interface SeckillClient {
  /** Sends the session's access token, and refreshes it when necessary. */
  api: Api
  /** Sends no Authorization header, so that GET requests need no CORS preflight and a CDN can cache them. */
  publicApi: Api
  session: SessionManager
  clock: ServerClock
  storage: KeyValueStorage
  visibility: Visibility
}

export function createClient(options: ClientOptions): SeckillClient {
  const { origin, storage = getDefaultStorage(), visibility = createDefaultVisibility(), maxRetries = 2 } = options
  const sendRequest = createTransport(options.fetch ?? fetch, maxRetries)
  const publicApi = createApi(origin, sendRequest)
  const { api, session } = createSession(origin, sendRequest, storage)
  return { api, publicApi, session, clock: createServerClock(publicApi, visibility), storage, visibility }
}
