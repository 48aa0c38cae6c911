<script setup lang="ts">
import { computed } from 'vue'
import { useRoute } from 'vue-router'
import { sessionEndReason, user } from '@/api/session'
import { ignoredLinkPath } from '@/navigation'
import AppNotice from './AppNotice.vue'
import ShopLoginLink from './ShopLoginLink.vue'

const route = useRoute()
const messageKey = computed(() => {
  if (user.value) return route.path === ignoredLinkPath.value ? 'linkIgnored' : undefined
  if (route.query.handover === 'failed') return 'linkRejected'
  return route.query.handover === 'expired' ? 'token_expired' : sessionEndReason.value
})
</script>

<template>
  <AppNotice v-if="messageKey" tone="warning" class="session-notice">
    <p>{{ $t(`session.${messageKey}`) }}</p>
    <ShopLoginLink
      v-if="messageKey === 'token_expired' && route.path !== '/login'"
      :return-path="route.fullPath"
      class="link"
    />
  </AppNotice>
</template>

<style scoped>
.session-notice {
  margin-bottom: 16px;
}
</style>
