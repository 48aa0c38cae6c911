<script setup lang="ts">
import type { Address } from 'seckill-client'
import AppField from '@/ui/AppField.vue'

const address = defineModel<Address>({ required: true })
const fields = [
  { name: 'recipient', autocomplete: 'name', maxlength: 100 },
  { name: 'phone', autocomplete: 'tel', maxlength: 40, type: 'tel' },
  { name: 'region', autocomplete: 'address-level2', maxlength: 200, optional: true },
  { name: 'street', autocomplete: 'street-address', maxlength: 300 },
  { name: 'postalCode', autocomplete: 'postal-code', maxlength: 20, optional: true },
] as const
</script>

<template>
  <AppField
    v-for="field in fields"
    :key="field.name"
    v-model="address[field.name]"
    v-bind="field"
    :label="$t(`address.${field.name}`)"
  />
</template>
