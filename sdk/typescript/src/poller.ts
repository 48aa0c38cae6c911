import { getRetryDelayMs } from './errors.ts'

export interface Poller {
  /** Polls immediately, or after the poll that is in flight. */
  trigger(): void
  stop(): void
}

/**
 * Calls `poll` repeatedly, never concurrently. `poll` returns the delay in milliseconds before the next call, or
 * undefined to wait for `trigger`. An error is passed to `onError` and retried with backoff.
 */
export function startPoller(poll: () => Promise<number | undefined>, onError?: (error: unknown) => void): Poller {
  let timer: ReturnType<typeof setTimeout> | undefined
  let failureCount = 0
  let isPolling = false
  let isTriggered = false
  let isStopped = false

  async function runPoll() {
    isPolling = true
    isTriggered = false
    let delayMs: number | undefined
    try {
      delayMs = await poll()
      failureCount = 0
      if (isTriggered) delayMs = 0
    } catch (error) {
      if (!isStopped) onError?.(error)
      delayMs = getRetryDelayMs(failureCount, error)
      failureCount++
    }
    isPolling = false
    if (!isStopped && delayMs !== undefined) timer = setTimeout(runPoll, delayMs)
  }

  function trigger() {
    isTriggered = true
    if (isPolling || isStopped) return
    clearTimeout(timer)
    timer = setTimeout(runPoll, 0)
  }

  trigger()
  return {
    trigger,
    stop() {
      isStopped = true
      clearTimeout(timer)
    },
  }
}
