import type { Problem } from './schema.gen.ts'

/** An error response, or a request that received no response (code `network`). */
export class ApiError extends Error {
  readonly code: Problem['code'] | 'network'
  readonly problem?: Problem
  readonly retryAfterMs?: number

  constructor(code: ApiError['code'], problem?: Problem, retryAfterMs?: number) {
    super(problem?.detail ?? code)
    this.code = code
    this.problem = problem
    this.retryAfterMs = retryAfterMs
  }
}

export function hasErrorCode(error: unknown, ...codes: ApiError['code'][]): error is ApiError {
  return error instanceof ApiError && codes.includes(error.code)
}

/** Reports whether a retry of the failed request can succeed. */
export function isTransientError(error: unknown): boolean {
  return hasErrorCode(error, 'network', 'unavailable', 'rate_limited', 'internal')
}

/** Returns the Retry-After delay of `error`, or else an exponential backoff, plus jitter to desynchronise clients. */
export function getRetryDelayMs(failureCount: number, error: unknown): number {
  const retryAfterMs = error instanceof ApiError ? error.retryAfterMs : undefined
  const backoffMs = Math.min(500 * 2 ** failureCount, 8000)
  const jitterMs = Math.random() * 250
  return (retryAfterMs ?? backoffMs) + jitterMs
}
