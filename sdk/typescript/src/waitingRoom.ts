import type { SeckillClient } from './client.ts'
import { computeDrawFraction } from './draw.ts'
import { hasErrorCode } from './errors.ts'
import { buildIdParams, unwrapResponse } from './http.ts'
import { startPoller } from './poller.ts'
import type { AdmissionProgress, Place, Sale } from './schema.gen.ts'

export interface WaitingRoomState {
  /**
   * The buyer's status: undefined until it is loaded, and null if the buyer is not in the waiting room. Far from the
   * front it is updated from the public progress, and `position` is an estimate.
   */
  status?: Place | null
  /** The page is hidden, and the buyer must return to it to be admitted. */
  needsAttention?: boolean
  /** Why the last poll failed. */
  error?: unknown
}

interface PollResult {
  state: WaitingRoomState
  /** The delay before the next poll. Undefined stops polling until `refresh`. */
  delayMs?: number
}

const defaultPollIntervalMs = 5000
// How often the cached sale and the clock are checked for the start. The check sends no request.
const startCheckIntervalMs = 250
// A buyer without a rank requests it once `admittedRank` reaches half of the estimated rank minus this margin.
const estimatedRankMargin = 250

/** Reports whether a buyer with `status` holds a rank that can still be admitted. */
const isQueued = (status: Place) => status.state === 'waiting' || status.reason === 'sold_out'

/** Returns `status` as the public `progress` updates it, for a buyer at `rank` who is not yet called. */
function applyProgress(status: Place, rank: number, progress: AdmissionProgress, sale: Sale): Place {
  const { remaining, admittedRank, ranksPerMinute } = progress
  const position = Math.max(1, rank - admittedRank)
  const estimatedWaitSeconds = Math.ceil((position / ranksPerMinute) * 60)
  const isSoldOut = progress.status === 'sold_out' && !sale.mayReturn
  if (isSoldOut) return { ...status, state: 'closed', reason: 'sold_out', remaining }
  return { ...status, state: 'waiting', reason: undefined, position, estimatedWaitSeconds, remaining }
}

/**
 * Follows the current user's status in the waiting room of the sale that `getSale` returns, with the protocol of
 * `GET /sales/{id}/queue`. `onChange` receives each state until `stop` is called.
 */
export function startWaitingRoom(
  { api, publicApi, clock, visibility }: SeckillClient,
  getSale: () => Sale,
  onChange: (state: WaitingRoomState) => void,
) {
  const params = buildIdParams(getSale().id)
  const isVisible = () => visibility.getState().isVisible
  let state: WaitingRoomState = {}
  let admittedRank = 0
  // Counts joins and leaves, which make the response of a concurrent poll obsolete.
  let commandCount = 0
  let isStopped = false

  function setState(newState: WaitingRoomState) {
    state = newState
    if (!isStopped) onChange(state)
  }

  function hasStarted() {
    const { status, startsAt } = getSale()
    return status !== 'upcoming' || (clock.getNow() ?? 0) >= Date.parse(startsAt)
  }

  /** Reports whether the buyer is known to be near the front, without a request for the progress. */
  function isNearFront({ checkAtRank }: Place): boolean {
    if (checkAtRank !== undefined) return admittedRank >= checkAtRank
    return (getSale().queue?.joined ?? 0) <= 2 * estimatedRankMargin
  }

  /** Returns the rank and `checkAtRank` of `status`, or their estimates, or undefined until the draw is published. */
  async function getRanks({ rank, checkAtRank, buyerId }: Place, { lotterySize }: AdmissionProgress) {
    if (rank !== undefined) return { rank, checkAtRank: checkAtRank ?? 0 }
    const seed = getSale().queue?.seed
    if (!seed || lotterySize === 0) return undefined
    const estimatedRank = Math.ceil(lotterySize * (await computeDrawFraction(seed, buyerId)))
    return { rank: estimatedRank, checkAtRank: estimatedRank / 2 - estimatedRankMargin }
  }

  /** Reads the progress, and also the status if the buyer's rank is called and the page is visible. */
  async function pollProgress(status: Place): Promise<PollResult> {
    const progress = await unwrapResponse(publicApi.GET('/sales/{id}/queue/progress', params))
    admittedRank = progress.admittedRank
    if (progress.status === 'ended') return { state: { status: { ...status, state: 'closed', reason: 'ended' } } }
    const delayMs = progress.pollAfterMs
    const ranks = await getRanks(status, progress)
    if (!ranks) return { state: { status }, delayMs: Math.min(delayMs, 1000) }
    if (admittedRank < ranks.checkAtRank) {
      return { state: { status: applyProgress(status, ranks.rank, progress, getSale()) }, delayMs }
    }
    if (isVisible()) return pollStatus()
    return { state: { status, needsAttention: progress.status === 'open' && progress.remaining > 0 }, delayMs }
  }

  async function pollStatus(): Promise<PollResult> {
    try {
      const status = await unwrapResponse(api.GET('/sales/{id}/queue', params))
      if (status.reason === 'ended') return { state: { status } }
      const delayMs = status.pollAfterMs || defaultPollIntervalMs
      // The next poll of a buyer who is not near the front reads the clock or the progress, and sets its own delay.
      const isDeferred = isQueued(status) && (!hasStarted() || !isNearFront(status))
      return { state: { status }, delayMs: isDeferred ? startCheckIntervalMs : delayMs }
    } catch (error) {
      if (hasErrorCode(error, 'not_found')) return { state: { status: null } }
      throw error
    }
  }

  async function poll(): Promise<number | undefined> {
    const { status } = state
    const isWaiting = status && isQueued(status)
    if (isWaiting && !hasStarted()) return startCheckIntervalMs
    // A status request tells the server that the buyer can see the page.
    if (!isWaiting && !isVisible()) return undefined
    const commandCountBeforePoll = commandCount
    const needsProgress = isWaiting && !(isVisible() && isNearFront(status))
    const result = await (needsProgress ? pollProgress(status) : pollStatus())
    if (commandCount === commandCountBeforePoll) setState(result.state)
    return result.delayMs
  }

  function completeCommand(status: Place | null) {
    commandCount++
    setState({ status })
    poller.trigger()
  }

  const poller = startPoller(poll, (error) => setState({ ...state, error }))
  return {
    refresh: poller.trigger,
    async join() {
      completeCommand(await unwrapResponse(api.POST('/sales/{id}/queue', params)))
    },
    async leave() {
      await unwrapResponse(api.DELETE('/sales/{id}/queue', params))
      completeCommand(null)
    },
    stop() {
      isStopped = true
      poller.stop()
    },
  }
}
