<script setup lang="ts">
import type { Address } from 'seckill-client'

defineProps<{ address: Address }>()
</script>

<template>
  <address>
    <strong>{{ address.recipient }}</strong> <span class="muted">{{ address.phone }}</span>
    <p class="small">{{ [address.region, address.street, address.postalCode].filter(Boolean).join(' · ') }}</p>
  </address>
</template>
