<script setup lang="ts">
import type { OrderStatus, SaleStatus } from 'seckill-client'

defineProps<{ saleStatus?: SaleStatus; orderStatus?: OrderStatus }>()
const tones: Record<SaleStatus | OrderStatus, string> = {
  upcoming: 'info',
  open: 'success',
  paused: 'warning',
  sold_out: 'neutral',
  ended: 'neutral',
  unpaid: 'warning',
  paid: 'info',
  shipped: 'info',
  received: 'success',
  completed: 'success',
  cancelled: 'neutral',
  expired: 'neutral',
  refund_due: 'danger',
  refunded: 'neutral',
}
</script>

<template>
  <span v-if="saleStatus" class="badge" :class="`tone-${tones[saleStatus]}`">{{ $t(`saleStatus.${saleStatus}`) }}</span>
  <span v-else-if="orderStatus" class="badge" :class="`tone-${tones[orderStatus]}`">{{
    $t(`orderStatus.${orderStatus}`)
  }}</span>
</template>
