import { createGlobalState, useIntervalFn } from '@vueuse/core'
import { useStore } from 'seckill-client/vue'
import { readonly, ref, watch } from 'vue'
import { client } from './client'

/** Returns the server time in milliseconds, or undefined before the first response. */
export const useServerNow = createGlobalState(() => {
  const now = ref(client.clock.getNow())
  function updateNow() {
    now.value = client.clock.getNow()
  }
  watch(useStore(client.clock), updateNow)
  useIntervalFn(updateNow, 100)
  return readonly(now)
})
