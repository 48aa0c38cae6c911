<script setup lang="ts">
import { CircleAlert, CircleCheck, Info } from '@lucide/vue'

defineProps<{ tone: keyof typeof icons }>()
const icons = { success: CircleCheck, danger: CircleAlert, warning: CircleAlert, info: Info }
</script>

<template>
  <div class="notice small" :class="`tone-${tone}`" :role="tone === 'danger' ? 'alert' : 'status'">
    <component :is="icons[tone]" :size="18" aria-hidden="true" />
    <div><slot /></div>
  </div>
</template>

<style scoped>
.notice {
  display: flex;
  gap: 8px;
  padding: 10px 12px;
  border-radius: 12px;
  font-weight: 500;
  text-align: start;
}
svg {
  margin-top: 1.5px;
}
</style>
