/** An observable value. Each change replaces the state object, so states can be compared by identity. */
export interface Store<State> {
  getState(): State
  /** Calls `listener` after each change, and returns a function that unsubscribes it. */
  subscribe(listener: (state: State) => void): () => void
}

export interface WritableStore<State> extends Store<State> {
  update(changes: Partial<State>): void
}

/** Creates a store. `start` runs at the first subscription, and the function that it returns after the last one ends. */
export function createStore<State>(initialState: State, start?: () => () => void): WritableStore<State> {
  const listeners = new Set<(state: State) => void>()
  let state = initialState
  let stop: (() => void) | undefined
  return {
    getState: () => state,
    update(changes) {
      state = { ...state, ...changes }
      for (const listener of listeners) listener(state)
    },
    subscribe(listener) {
      listeners.add(listener)
      if (listeners.size === 1) stop = start?.()
      return () => {
        const wasSubscribed = listeners.delete(listener)
        if (wasSubscribed && listeners.size === 0) stop?.()
      }
    },
  }
}
