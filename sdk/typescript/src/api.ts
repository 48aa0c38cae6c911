import createFetchClient, { type Client } from 'openapi-fetch'
import type { SendRequest } from './http.ts'
import type { paths } from './schema.gen.ts'

/** One typed method per HTTP verb, for every route of the spec. */
export type Api = Client<paths>

export function createApi(origin: string, sendRequest: SendRequest): Api {
  return createFetchClient<paths>({ baseUrl: `${origin.replace(/\/+$/, '')}/api/v1`, fetch: sendRequest })
}
