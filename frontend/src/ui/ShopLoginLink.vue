<script setup lang="ts">
import { computed } from 'vue'
import { useSite } from '@/api/queries'

/** `returnPath` is the page to which the shop should send the buyer back. */
const props = defineProps<{ returnPath: string }>()
const site = useSite()
const href = computed(() =>
  site.value?.loginUrl?.replace('{returnUrl}', encodeURIComponent(location.origin + props.returnPath)),
)
</script>

<template>
  <a v-if="href" :href="href">{{ $t('session.shopLogin') }}</a>
</template>
