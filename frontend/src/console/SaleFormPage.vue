<script setup lang="ts">
import { useRoute } from 'vue-router'
import BackLink from '@/ui/BackLink.vue'
import PageTitle from '@/ui/PageTitle.vue'
import QueryView from '@/ui/QueryView.vue'
import GoodsPicker from './GoodsPicker.vue'
import { useGoods, useManagedSale } from './queries'
import SaleForm from './SaleForm.vue'

const props = defineProps<{ id?: string }>()
const goodsId = useRoute().query.goods
const sale = props.id ? useManagedSale(props.id) : undefined
const goods = typeof goodsId === 'string' ? useGoods(goodsId) : undefined
</script>

<template>
  <div class="stack narrow">
    <BackLink :to="id ? `/console/sales/${id}` : '/console/sales'">{{ $t('common.back') }}</BackLink>
    <PageTitle :text="$t(id ? 'console.sale.edit' : 'console.sale.new')" />
    <QueryView v-if="sale" v-slot="{ data }" :query="sale">
      <SaleForm
        :goods="{ ...data.goods, currency: data.currency, currencyExponent: data.currencyExponent, skus: [] }"
        :sale="data"
      />
    </QueryView>
    <QueryView v-else-if="goods" v-slot="{ data }" :query="goods"><SaleForm :goods="data" /></QueryView>
    <GoodsPicker v-else />
  </div>
</template>
