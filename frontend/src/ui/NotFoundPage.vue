<script setup lang="ts">
import { Compass } from '@lucide/vue'
import StateMessage from './StateMessage.vue'
</script>

<template>
  <StateMessage :icon="Compass" :title="$t('common.notFound')" :hint="$t('common.notFoundHint')">
    <RouterLink to="/" class="button">{{ $t('common.viewSales') }}</RouterLink>
  </StateMessage>
</template>
