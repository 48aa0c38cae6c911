<script setup lang="ts">
import { computed } from 'vue'
import type { Item } from 'seckill-client'
import { t } from '@/i18n'
import ChoiceChips from '@/ui/ChoiceChips.vue'

const props = defineProps<{ items: Item[] }>()
const sku = defineModel<string>()
const options = computed(() =>
  props.items.map((item) => ({
    value: item.sku,
    label: item.label || item.sku,
    note: item.remaining === 0 ? t('saleStatus.sold_out') : undefined,
  })),
)
</script>

<template>
  <ChoiceChips
    v-if="items.length > 1 || items[0]?.label"
    v-model="sku"
    show-label
    :label="$t('sale.variant')"
    :options="options"
  />
</template>
