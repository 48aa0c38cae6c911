import { createStore, type Store } from './store.ts'

/** Synchronous key-value storage, such as `localStorage`. */
export type KeyValueStorage = Pick<Storage, 'getItem' | 'setItem' | 'removeItem'>

/** Whether the buyer can see the page or the app. */
export type Visibility = Store<{ isVisible: boolean }>

const isBrowser = () => typeof document !== 'undefined'

export function createMemoryStorage(): KeyValueStorage {
  const values = new Map<string, string>()
  return {
    getItem: (key) => values.get(key) ?? null,
    setItem: (key, value) => void values.set(key, value),
    removeItem: (key) => void values.delete(key),
  }
}

export function getDefaultStorage(): KeyValueStorage {
  try {
    return isBrowser() ? localStorage : createMemoryStorage()
  } catch {
    // Reading `localStorage` throws if the browser blocks site data.
    return createMemoryStorage()
  }
}

/** Follows `document.visibilityState` in a browser, and is always visible elsewhere. */
export function createDefaultVisibility(): Visibility {
  const readState = () => ({ isVisible: !isBrowser() || document.visibilityState === 'visible' })
  const store = createStore(readState())
  if (isBrowser()) document.addEventListener('visibilitychange', () => store.update(readState()))
  return store
}

/** Returns accessors for the JSON value at `key`. Malformed JSON reads as undefined, and undefined removes the key. */
export function createStoredValue<Value>(storage: KeyValueStorage, key: string) {
  return {
    read(): Value | undefined {
      try {
        return JSON.parse(storage.getItem(key) ?? 'null') ?? undefined
      } catch {
        return undefined
      }
    },
    write(value: Value | undefined) {
      if (value === undefined) storage.removeItem(key)
      else storage.setItem(key, JSON.stringify(value))
    },
    /** Calls `listener` when another tab changes the value, and returns a function that unsubscribes it. */
    subscribe(listener: () => void): () => void {
      if (!isBrowser()) return () => undefined
      const handleEvent = (event: StorageEvent) => {
        if (event.key === key || event.key === null) listener()
      }
      addEventListener('storage', handleEvent)
      return () => removeEventListener('storage', handleEvent)
    },
  }
}
