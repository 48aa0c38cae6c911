<script setup lang="ts">
import { computed } from 'vue'
import type { CurrencyUnit, Item } from 'seckill-client'
import { formatMoney } from '@/format/money'

const props = defineProps<{ item: Item; currencyUnit: CurrencyUnit; isLowestPrice?: boolean }>()
// Rounded down, so that the discount is never overstated.
const discountPercent = computed(() =>
  Math.floor((100 * (props.item.listPrice - props.item.price)) / props.item.listPrice),
)
</script>

<template>
  <p class="price">
    <span v-if="isLowestPrice" class="small muted">{{ $t('sale.pricePrefix') }}</span>
    <strong>{{ formatMoney(item.price, currencyUnit) }}</strong>
    <s v-if="item.listPrice > item.price" class="small muted">
      <span class="visually-hidden">{{ $t('sale.listPrice') }}</span>{{ formatMoney(item.listPrice, currencyUnit) }}
    </s>
    <span v-if="discountPercent > 0" class="badge tone-danger">{{
      $t('sale.discount', { percent: discountPercent })
    }}</span>
  </p>
</template>

<style scoped>
.price {
  display: flex;
  flex-wrap: wrap;
  align-items: baseline;
  gap: 0 6px;
}
strong {
  color: var(--color-accent);
  font-size: 1.3em;
  font-weight: 800;
  letter-spacing: -0.02em;
  line-height: 1.2;
}
.badge {
  align-self: center;
  padding-inline: 6px;
  border-radius: 6px;
}
</style>
