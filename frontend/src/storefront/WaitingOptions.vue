<script setup lang="ts">
import { useWakeLock, useWebNotification } from '@vueuse/core'
import type { Sale } from 'seckill-client'
import { onUnmounted, reactive, ref, watch } from 'vue'
import { t } from '@/i18n'
import ActionButton from '@/ui/ActionButton.vue'

const props = defineProps<{ sale: Sale; needsAttention?: boolean }>()
const notification = reactive(useWebNotification({ requestPermissions: false }))
const wakeLock = reactive(useWakeLock())
const isPermissionDenied = ref(false)

async function enableNotifications() {
  isPermissionDenied.value = !(await notification.ensurePermissions())
}

watch(
  () => props.needsAttention,
  (needsAttention) => {
    if (!needsAttention || !notification.permissionGranted) return
    void notification.show({ title: props.sale.goods.name, body: t('waitingRoom.notification'), tag: props.sale.id })
  },
)
notification.onClick(() => window.focus())
onUnmounted(wakeLock.release)
</script>

<template>
  <div v-if="notification.isSupported || wakeLock.isSupported" class="row options">
    <p v-if="notification.permissionGranted" class="small muted">{{ $t('waitingRoom.notificationsEnabled') }}</p>
    <p v-else-if="isPermissionDenied" class="small muted">{{ $t('waitingRoom.notificationsDenied') }}</p>
    <ActionButton v-else-if="notification.isSupported" variant="compact" :action="enableNotifications">{{
      $t('waitingRoom.enableNotifications')
    }}</ActionButton>
    <ActionButton
      v-if="wakeLock.isSupported"
      variant="compact"
      :action="() => (wakeLock.isActive ? wakeLock.release() : wakeLock.request('screen'))"
      >{{ $t(wakeLock.isActive ? 'waitingRoom.releaseWakeLock' : 'waitingRoom.requestWakeLock') }}</ActionButton
    >
  </div>
</template>

<style scoped>
.options {
  justify-content: center;
  text-align: center;
}
</style>
