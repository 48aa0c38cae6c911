<script setup lang="ts">
import { hmac } from '@noble/hashes/hmac.js'
import { sha256 } from '@noble/hashes/sha2.js'
import { bytesToHex, hexToBytes, utf8ToBytes } from '@noble/hashes/utils.js'
import { useQuery } from '@tanstack/vue-query'
import { useLocalStorage } from '@vueuse/core'
import { type Place, type Queue, verifyPublishedDraw } from 'seckill-client'
import { computed } from 'vue'
import { client } from '@/api/client'
import AppNotice from '@/ui/AppNotice.vue'

const props = defineProps<{ saleId: string; queue: Queue; queueStatus: Place }>()

// The seed is verified against the first hash that this device received. A hash sent with the seed proves nothing.
const seedHash = useLocalStorage(`seckill.seedHash.${props.saleId}`, props.queue.seedHash)

// Uses @noble/hashes, because crypto.subtle is unavailable over plain HTTP.
const verification = computed(() => {
  if (!props.queue.seed) return undefined
  const seed = hexToBytes(props.queue.seed)
  return {
    isSeedValid: bytesToHex(sha256(seed)) === seedHash.value,
    isLotteryHashValid:
      bytesToHex(hmac(sha256, seed, utf8ToBytes(props.queueStatus.buyerId))) === props.queueStatus.draw,
  }
})
const { data: isListValid } = useQuery({
  queryKey: computed(() => ['publishedDraw', props.saleId, props.queueStatus.rank, props.queueStatus.draw]),
  queryFn: () => {
    const { rank, draw } = props.queueStatus
    return rank && draw ? verifyPublishedDraw(client, props.saleId, rank, draw) : null
  },
  staleTime: Infinity,
})
const details = computed(() =>
  Object.entries({
    seedHash: seedHash.value,
    seed: props.queue.seed,
    buyerId: props.queueStatus.buyerId,
    lotteryHash: props.queueStatus.draw,
    rank: props.queueStatus.rank,
  }).filter(([, value]) => value),
)
</script>

<template>
  <section class="card stack">
    <h2>{{ $t('lottery.title') }}</h2>
    <div v-if="verification" class="stack tight">
      <AppNotice :tone="verification.isSeedValid ? 'success' : 'danger'">{{
        $t(verification.isSeedValid ? 'lottery.seedValid' : 'lottery.seedInvalid')
      }}</AppNotice>
      <AppNotice v-if="queueStatus.draw" :tone="verification.isLotteryHashValid ? 'success' : 'danger'">{{
        $t(verification.isLotteryHashValid ? 'lottery.lotteryHashValid' : 'lottery.lotteryHashInvalid')
      }}</AppNotice>
      <AppNotice v-else-if="queueStatus.rank" tone="info">{{ $t('lottery.joinedAfterStart') }}</AppNotice>
      <AppNotice v-if="typeof isListValid === 'boolean'" :tone="isListValid ? 'success' : 'danger'">{{
        $t(isListValid ? 'lottery.listValid' : 'lottery.listInvalid')
      }}</AppNotice>
    </div>
    <p v-else class="small muted">{{ $t('lottery.seedUnpublished') }}</p>
    <details :open="!verification">
      <summary class="label">{{ $t('lottery.showDetails') }}</summary>
      <dl>
        <template v-for="[name, value] in details" :key="name">
          <dt class="small muted">{{ $t(`lottery.${name}`) }}</dt>
          <dd>
            <code>{{ value }}</code>
          </dd>
        </template>
      </dl>
    </details>
  </section>
</template>

<style scoped>
dt {
  margin-top: 10px;
}
</style>
