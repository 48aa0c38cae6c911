<script setup lang="ts">
import { computed } from 'vue'
import type { Sale } from 'seckill-client'
import { useSaleStatus } from '@/format/sale'
import CountdownTimer from './CountdownTimer.vue'

const props = defineProps<{ sale: Sale }>()
const status = useSaleStatus(() => props.sale)
const deadline = computed(() => (status.value === 'upcoming' ? props.sale.startsAt : props.sale.endsAt))
</script>

<template>
  <p v-if="status !== 'ended' && deadline">
    <span class="caption">{{ $t(status === 'upcoming' ? 'sale.startsIn' : 'sale.endsIn') }}</span>
    <CountdownTimer :deadline="deadline" />
  </p>
  <p v-else-if="status === 'open'" class="caption">{{ $t('sale.noEndTime') }}</p>
</template>

<style scoped>
span.caption {
  margin-inline-end: 6px;
}
.caption {
  font-size: 0.875rem;
  opacity: 0.75;
}
</style>
