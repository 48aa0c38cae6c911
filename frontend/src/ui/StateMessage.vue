<script setup lang="ts">
import { Inbox } from '@lucide/vue'
import type { Component } from 'vue'

defineProps<{
  title: string
  hint?: string
  icon?: Component
  tone?: 'success' | 'danger' | 'warning' | 'info'
  spin?: boolean
}>()
</script>

<template>
  <div class="state">
    <span class="icon" :class="`tone-${tone ?? 'neutral'}`">
      <component :is="icon ?? Inbox" :size="28" :class="{ spin }" aria-hidden="true" />
    </span>
    <h2>{{ title }}</h2>
    <p v-if="hint" class="muted">{{ hint }}</p>
    <div v-if="$slots.default" class="row"><slot /></div>
  </div>
</template>

<style scoped>
.state {
  display: grid;
  justify-items: center;
  gap: 6px;
  padding: 28px 16px;
  text-align: center;
}
.icon {
  display: grid;
  place-items: center;
  width: 60px;
  height: 60px;
  margin-bottom: 8px;
  border-radius: 50%;
}
p {
  max-width: 28rem;
  text-wrap: balance;
}
.row {
  justify-content: center;
  margin-top: 10px;
}
</style>
