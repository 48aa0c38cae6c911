import { QueryClient, useInfiniteQuery, useQuery } from '@tanstack/vue-query'
import { computed, reactive, type MaybeRefOrGetter, toValue } from 'vue'
import { getRetryDelayMs, isTransientError, publicApi, unwrapResponse } from './http'

/** A query whose key starts with `public` holds no user data, and stays cached when the user changes. */
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      retry: (failureCount, error) => failureCount < 2 && isTransientError(error),
      retryDelay: getRetryDelayMs,
      networkMode: 'always',
    },
  },
})

/** Invalidates every query and refetches the active ones. Call it after a mutation. */
export function invalidateQueries() {
  return queryClient.invalidateQueries()
}

/** Returns `intervalMs`, extended to the retry delay if the last poll failed with `error`. */
export function getPollIntervalMs(intervalMs: number, error: unknown): number {
  return error ? Math.max(intervalMs, getRetryDelayMs(2, error)) : intervalMs
}

/** Queries a cursor-paginated list, and polls it if `pollIntervalMs` is set. `data` holds all fetched items. */
export function usePaginatedQuery<T>(
  queryKey: MaybeRefOrGetter<unknown[]>,
  fetchPage: (cursor: string | undefined) => Promise<{ items: T[]; nextCursor: string | null }>,
  pollIntervalMs?: number,
) {
  const query = useInfiniteQuery({
    queryKey: computed(() => toValue(queryKey)),
    queryFn: ({ pageParam }) => fetchPage(pageParam || undefined),
    initialPageParam: '',
    getNextPageParam: (page) => page.nextCursor,
    refetchInterval: pollIntervalMs ? ({ state }) => getPollIntervalMs(pollIntervalMs, state.error) : false,
  })
  return reactive({
    data: computed(() => query.data.value?.pages.flatMap((page) => page.items)),
    error: query.error,
    refetch: query.refetch,
    hasMore: query.hasNextPage,
    loadingMore: query.isFetchingNextPage,
    loadMore: query.fetchNextPage,
  })
}

export function useSite() {
  const query = useQuery({
    queryKey: ['public', 'site'],
    queryFn: () => unwrapResponse(publicApi.GET('/site')),
    staleTime: Infinity,
  })
  return query.data
}
