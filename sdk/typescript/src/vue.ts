import { computed, type ComputedRef, onScopeDispose, shallowRef } from 'vue'
import type { SeckillClient } from './client.ts'
import { createSaleFlow, type SaleFlow, type SaleState } from './saleFlow.ts'
import type { Store } from './store.ts'

/** Returns the state of `store` as a ref, and unsubscribes when the current effect scope, if any, is disposed. */
export function useStore<State>(store: Store<State>): ComputedRef<State> {
  const state = shallowRef(store.getState())
  const unsubscribe = store.subscribe((newState) => {
    state.value = newState
  })
  onScopeDispose(unsubscribe, true)
  return computed(() => state.value)
}

/** Runs the flow of sale `saleId` until the current effect scope is disposed. */
export function useSaleFlow(client: SeckillClient, saleId: string): { state: ComputedRef<SaleState>; flow: SaleFlow } {
  const flow = createSaleFlow(client, saleId)
  return { state: useStore(flow), flow }
}
