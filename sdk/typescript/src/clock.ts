import type { Api } from './api.ts'
import { unwrapResponse } from './http.ts'
import type { Visibility } from './platform.ts'
import { startPoller } from './poller.ts'
import { createStore, type Store } from './store.ts'

const syncIntervalMs = 60_000
const maxPreciseRoundTripMs = 500
const maxImmediateResyncs = 3

/** The server's clock. It synchronises while it has a subscriber. */
export interface ServerClock extends Store<{ offsetMs?: number }> {
  /** Returns the server time in milliseconds, or undefined before the first response. */
  getNow(): number | undefined
}

/** Creates a clock that advances with `performance.now()`, so that a change of the device's time has no effect. */
export function createServerClock(publicApi: Api, visibility: Visibility): ServerClock {
  let slowResponseCount = 0

  async function synchronize(): Promise<number> {
    const sentAt = performance.now()
    const { now } = await unwrapResponse(publicApi.GET('/time'))
    const receivedAt = performance.now()
    // The server read its clock between sentAt and receivedAt, which bounds the offset.
    const minOffsetMs = Date.parse(now) - receivedAt
    const maxOffsetMs = Date.parse(now) - sentAt
    if (receivedAt - sentAt <= maxPreciseRoundTripMs) {
      slowResponseCount = 0
      // With the lower bound, a sale never appears to open early.
      store.update({ offsetMs: minOffsetMs })
      return syncIntervalMs
    }
    // A slow response only corrects an estimate that is outside its bounds. The first estimate is the device's time.
    const estimateMs = store.getState().offsetMs ?? Date.now() - receivedAt
    store.update({ offsetMs: Math.min(Math.max(estimateMs, minOffsetMs), maxOffsetMs) })
    slowResponseCount++
    return slowResponseCount <= maxImmediateResyncs ? 0 : syncIntervalMs
  }

  const store = createStore<{ offsetMs?: number }>({}, () => {
    const poller = startPoller(synchronize)
    // The monotonic clock stops while a device sleeps.
    const unsubscribe = visibility.subscribe(({ isVisible }) => isVisible && poller.trigger())
    return () => {
      poller.stop()
      unsubscribe()
    }
  })

  return {
    getState: store.getState,
    subscribe: store.subscribe,
    getNow() {
      const { offsetMs } = store.getState()
      return offsetMs === undefined ? undefined : offsetMs + performance.now()
    },
  }
}
