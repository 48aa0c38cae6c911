import type { SubmitEvent } from 'react'
import { canRejoinWaitingRoom, type SeckillClient } from 'seckill-client'
import { useSaleFlow, useStore } from 'seckill-client/react'

export function Sale({ client, saleId }: { client: SeckillClient; saleId: string }) {
  const { session } = useStore(client.session)
  const { state, flow } = useSaleFlow(client, saleId)
  const { sale, purchase } = state
  const { status } = state.waitingRoom

  if (!session) return <p>Open this sale from the shop to log in.</p>
  if (!sale) return <p>{state.saleError ? 'The sale did not load.' : 'Loading…'}</p>
  if (purchase.step === 'won') return <h1>You got it! Order {purchase.orderId}</h1>
  if (sale.queue && status?.state !== 'admitted' && purchase.step === 'idle') {
    const canJoin = status === null || canRejoinWaitingRoom(state)
    if (canJoin) return <button onClick={flow.joinWaitingRoom}>Enter the waiting room</button>
    if (status?.state === 'waiting') return <p>Your position: {status.position ?? 'drawn at the start'}</p>
    return <p>Waiting room: {status?.reason ?? 'loading…'}</p>
  }

  function submitPurchase(event: SubmitEvent<HTMLFormElement>) {
    event.preventDefault()
    const fields = new FormData(event.currentTarget)
    void flow.buy({ sku: fields.get('sku')?.toString() }, fields.get('answer')?.toString())
  }
  const isPending = purchase.step === 'sending' || purchase.step === 'queued'
  return (
    <form onSubmit={submitPurchase}>
      <h1>{sale.goods.name}</h1>
      {sale.items.map(({ sku, label, remaining }) => (
        <label key={sku}>
          <input type="radio" name="sku" value={sku} required /> {label ?? sku} ({remaining} left)
        </label>
      ))}
      {purchase.captchaImage && (
        <label key={purchase.captchaImage}>
          <img src={purchase.captchaImage} alt="A sum to solve" /> <input name="answer" required autoFocus />
        </label>
      )}
      {purchase.error instanceof Error && <p role="alert">{purchase.error.message}</p>}
      <button disabled={isPending || sale.status !== 'open'}>Buy</button>
    </form>
  )
}
