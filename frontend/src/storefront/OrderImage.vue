<script setup lang="ts">
import { useQuery } from '@tanstack/vue-query'
import type { Order } from 'seckill-client'
import GoodsImage from '@/ui/GoodsImage.vue'
import { buildSaleQueryOptions } from './sale'

const props = defineProps<{ order: Order }>()
const { data: sale } = useQuery({ ...buildSaleQueryOptions(props.order.saleId), staleTime: Infinity })
</script>

<template>
  <GoodsImage thumbnail :url="sale?.items.find((item) => item.sku === order.sku)?.imageUrl || sale?.goods.imageUrl" />
</template>
