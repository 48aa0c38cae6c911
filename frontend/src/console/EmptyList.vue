<script setup lang="ts">
import StateMessage from '@/ui/StateMessage.vue'

defineProps<{ filtered: boolean; title?: string; hint?: string }>()
</script>

<template>
  <StateMessage
    v-if="filtered || !title"
    class="card"
    :title="$t('console.noMatch')"
    :hint="$t('console.noMatchHint')"
  />
  <StateMessage v-else class="card" :title="title" :hint="hint" />
</template>
