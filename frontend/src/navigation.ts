import { ref } from 'vue'
import { publicApi } from './api/http'

/** The page that was opened with a rejected hand-over token while a session existed. */
export const ignoredLinkPath = ref<string>()

/** The page that could not be opened because the server is unreachable. */
export const unreachablePath = ref<string>()

/** Opens `path` with a full page load, unless the server is unreachable and the browser would show its error page. */
export async function loadPageIfReachable(path: string) {
  const result = await publicApi.GET('/time').catch(() => undefined)
  if (result?.response.ok) location.assign(path)
  else unreachablePath.value = path
}
