<script setup lang="ts">
import BackLink from '@/ui/BackLink.vue'
import PageTitle from '@/ui/PageTitle.vue'
import QueryView from '@/ui/QueryView.vue'
import GoodsForm from './GoodsForm.vue'
import { useGoods } from './queries'

const props = defineProps<{ id?: string }>()
const query = props.id ? useGoods(props.id) : undefined
</script>

<template>
  <div class="stack narrow">
    <BackLink to="/console/goods">{{ $t('console.nav.goods') }}</BackLink>
    <PageTitle :text="$t(id ? 'console.goods.edit' : 'console.goods.new')" />
    <QueryView v-if="query" v-slot="{ data }" :query="query"><GoodsForm :goods="data" /></QueryView>
    <GoodsForm v-else />
  </div>
</template>
