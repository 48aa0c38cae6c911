<script setup lang="ts">
import { canRejoinWaitingRoom, type SaleFlow, type SaleState } from 'seckill-client'
import ActionButton from '@/ui/ActionButton.vue'

defineProps<{ state: SaleState; flow: SaleFlow }>()
</script>

<template>
  <ActionButton v-if="canRejoinWaitingRoom(state)" variant="primary full-width" :action="flow.joinWaitingRoom">{{
    $t('waitingRoom.rejoin')
  }}</ActionButton>
</template>
