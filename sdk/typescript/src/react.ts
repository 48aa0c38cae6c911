import { useMemo, useSyncExternalStore } from 'react'
import type { SeckillClient } from './client.ts'
import { createSaleFlow, type SaleFlow, type SaleState } from './saleFlow.ts'
import type { Store } from './store.ts'

/** Returns the state of `store`, and renders the component again when it changes. */
export function useStore<State>(store: Store<State>): State {
  return useSyncExternalStore(store.subscribe, store.getState, store.getState)
}

/** Runs the flow of sale `saleId` while the component is mounted. */
export function useSaleFlow(client: SeckillClient, saleId: string): { state: SaleState; flow: SaleFlow } {
  const flow = useMemo(() => createSaleFlow(client, saleId), [client, saleId])
  return { state: useStore(flow), flow }
}
