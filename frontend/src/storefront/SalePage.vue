<script setup lang="ts">
import { getSaleStatusAt } from 'seckill-client'
import { computed } from 'vue'
import { useServerNow } from '@/api/clock'
import { formatDuration, formatTime } from '@/format/time'
import GoodsImage from '@/ui/GoodsImage.vue'
import PageTitle from '@/ui/PageTitle.vue'
import QueryView from '@/ui/QueryView.vue'
import SaleCountdown from '@/ui/SaleCountdown.vue'
import StockBar from '@/ui/StockBar.vue'
import PriceTag from './PriceTag.vue'
import PurchasePanel from './PurchasePanel.vue'
import QueueSummary from './QueueSummary.vue'
import RejoinButton from './RejoinButton.vue'
import { useSale, useSelectedItem } from './sale'
import SkuSelector from './SkuSelector.vue'

const props = defineProps<{ id: string }>()
const { state, flow, saleQuery } = useSale(props.id)
const { sku, item } = useSelectedItem(() => state.value.sale)
const now = useServerNow()
const status = computed(() => state.value.sale && getSaleStatusAt(state.value.sale, now.value))
const queueStatus = computed(() => state.value.waitingRoom.status)
const isPurchaseIdle = computed(() => state.value.purchase.step === 'idle')
</script>

<template>
  <div class="stack">
    <QueryView v-slot="{ data: sale }" :query="saleQuery">
      <article v-if="item">
        <div class="hero">
          <GoodsImage :url="item.imageUrl || sale.goods.imageUrl" class="cover" />
          <div class="status-bar row space-between" :class="status">
            <strong>{{ $t(`saleStatus.${status}`) }}</strong>
            <SaleCountdown :sale="sale" />
          </div>
        </div>
        <div class="stack">
          <div class="stack tight">
            <PageTitle :text="sale.goods.name" />
            <p v-if="sale.goods.title" class="muted">{{ sale.goods.title }}</p>
          </div>
          <PriceTag :item="item" :currency-unit="sale" class="large" />
          <StockBar :items="[item]" />
          <SkuSelector v-model="sku" :items="sale.items" />
          <QueueSummary
            v-if="queueStatus && (isPurchaseIdle || state.purchase.step === 'captcha')"
            :queue-status="queueStatus"
          />
          <PurchasePanel
            :class="{ pinned: isPurchaseIdle && !queueStatus && !state.orders?.length }"
            :sale="sale"
            :item="item"
            :state="state"
            :flow="flow"
          >
            <RouterLink
              v-if="!queueStatus || queueStatus.state === 'waiting'"
              :to="{ path: `/sales/${id}/line`, query: $route.query }"
              class="button primary full-width"
              >{{ $t(queueStatus ? 'waitingRoom.open' : 'waitingRoom.join') }}</RouterLink
            >
            <RejoinButton v-else :state="state" :flow="flow" />
          </PurchasePanel>
          <p v-if="sale.queue && status !== 'ended'" class="small muted">{{ $t('waitingRoom.description') }}</p>
          <dl class="card description-list">
            <dt>{{ $t('sale.starts') }}</dt>
            <dd>{{ formatTime(sale.startsAt) }}</dd>
            <template v-if="sale.endsAt">
              <dt>{{ $t('sale.ends') }}</dt>
              <dd>{{ formatTime(sale.endsAt) }}</dd>
            </template>
            <dt>{{ $t('sale.limitPerBuyer') }}</dt>
            <dd>{{ sale.limitPerBuyer }}</dd>
            <dt>{{ $t('sale.paymentTimeout') }}</dt>
            <dd>{{ formatDuration(sale.payWithinSeconds) }}</dd>
          </dl>
          <section v-if="sale.goods.description" class="stack tight">
            <h2>{{ $t('sale.description') }}</h2>
            <p class="multiline-text muted">{{ sale.goods.description }}</p>
          </section>
        </div>
      </article>
    </QueryView>
  </div>
</template>

<style scoped>
article {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  align-items: start;
  gap: 18px;
}
.hero {
  overflow: hidden;
  border-radius: var(--radius);
}
.hero .cover {
  aspect-ratio: 3 / 2;
}
.status-bar {
  padding: 10px 16px;
  color: #fff;
  background: var(--color-text-muted);
}
.status-bar.open {
  background: var(--color-accent-dark);
}
.status-bar.upcoming {
  background: var(--color-text);
}
.status-bar :deep(.numeric) {
  font-size: 1.2rem;
}
.status-bar :deep(.caption) {
  opacity: 0.9;
}
.large {
  font-size: 1.5rem;
}

/* The purchase button stays above the tab bar, unless it could cover the admission or an order. */
@media (max-width: 759px) {
  .pinned {
    position: sticky;
    bottom: var(--nav-height);
    margin-block: -8px;
    padding-block: 8px;
    background: var(--color-background);
  }
}
@media (max-width: 759px) and (max-height: 800px) {
  .hero .cover {
    aspect-ratio: 9 / 4;
  }
}
@media (min-width: 760px) {
  article {
    grid-template-columns: minmax(0, 1.1fr) minmax(0, 1fr);
    gap: 48px;
  }
  .hero {
    position: sticky;
    top: 24px;
  }
  .hero .cover {
    aspect-ratio: 1;
  }
  .status-bar {
    padding: 14px 22px;
  }
}
</style>
