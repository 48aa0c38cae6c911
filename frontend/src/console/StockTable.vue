<script setup lang="ts">
import { computed, ref } from 'vue'
import { unwrapResponse, type Versioned } from '@/api/http'
import type { ItemStock, ManagedSale } from 'seckill-client'
import { api } from '@/api/session'
import { parseInteger } from '@/format/input'
import { formatMoney } from '@/format/money'
import { t } from '@/i18n'
import AppField from '@/ui/AppField.vue'
import FormDialog from '@/ui/FormDialog.vue'
import DataTable from './DataTable.vue'
import { maxStock } from './saleDraft'

const props = defineProps<{ sale: Versioned<ManagedSale> }>()
const total = ref('')
let initialEtag: string | undefined
const rows = computed(() =>
  props.sale.stock.map((stock) => ({ ...stock, item: props.sale.items.find((item) => item.sku === stock.sku) })),
)
const countColumns = ['total', 'available', 'held', 'sold', 'queued'] as const
const columns = computed<Record<string, string>>(() => ({
  sku: 'SKU',
  price: t('console.sale.price'),
  ...Object.fromEntries(countColumns.map((name) => [name, t(`console.monitor.${name}`)])),
  ...(props.sale.status !== 'ended' && { actions: t('console.actions') }),
}))

function resetForm(stock: ItemStock) {
  total.value = String(stock.total)
  initialEtag = props.sale.etag
}

function updateStock({ sku, held, sold }: ItemStock) {
  const body = { total: parseInteger('total', total.value, held + sold, maxStock) }
  return unwrapResponse(
    api.PUT('/admin/sales/{id}/items/{sku}/stock', {
      params: { path: { id: props.sale.id, sku }, header: { 'If-Match': initialEtag } },
      body,
    }),
  )
}
</script>

<template>
  <DataTable :rows="rows" :columns="columns" row-key="sku">
    <template #sku="{ row }"
      ><strong>{{ row.item?.label || row.sku }}</strong></template
    >
    <template #price="{ row }">{{ row.item && formatMoney(row.item.price, sale) }}</template>
    <template v-for="name in countColumns" :key="name" #[name]="{ row }">{{ $n(row[name]) }}</template>
    <template #actions="{ row }">
      <FormDialog
        variant="compact"
        :label="$t('console.sale.restock')"
        :title="$t('console.sale.restockTitle', { sku: row.item?.label || row.sku })"
        :submit-label="$t('common.save')"
        :action="() => updateStock(row)"
        @open="resetForm(row)"
      >
        <AppField
          v-model="total"
          name="total"
          inputmode="numeric"
          :label="$t('console.sale.total')"
          :hint="$t('console.sale.totalHint', { n: row.held + row.sold })"
        />
      </FormDialog>
    </template>
  </DataTable>
</template>
