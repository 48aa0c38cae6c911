<script setup lang="ts">
import { computed, ref } from 'vue'
import { buildIdParams, unwrapResponse } from '@/api/http'
import type { Order } from 'seckill-client'
import { api } from '@/api/session'
import ChoiceChips from '@/ui/ChoiceChips.vue'
import FormDialog from '@/ui/FormDialog.vue'
import { createAddressDraft, useAddresses, useCreateAddress } from './address'
import AddressFields from './AddressFields.vue'

const props = defineProps<{ order: Order; variant: string }>()
const savedAddresses = useAddresses()
const createAddress = useCreateAddress()
const draft = ref(createAddressDraft())
const options = computed(
  () =>
    savedAddresses.data?.map(({ id, address }) => ({ value: id, label: address.recipient, note: address.street })) ??
    [],
)

function copySavedAddress(id: string | undefined) {
  draft.value = createAddressDraft(savedAddresses.data?.find((entry) => entry.id === id)?.address)
}

async function saveOrderAddress() {
  await unwrapResponse(api.PUT('/orders/{id}/address', { ...buildIdParams(props.order.id), body: draft.value }))
  // The buyer's first address is also saved for later orders. The order has its address even if that fails.
  if (savedAddresses.data?.length === 0) {
    await createAddress({ address: draft.value }).catch(() => undefined)
  }
}
</script>

<template>
  <FormDialog
    :variant="variant"
    :label="$t(order.address ? 'address.change' : 'address.add')"
    :submit-label="$t('common.save')"
    :action="saveOrderAddress"
    :unknown-outcome-message="$t('address.unconfirmed')"
    @open="draft = createAddressDraft(order.address)"
  >
    <ChoiceChips
      v-if="options.length > 0"
      show-label
      :label="$t('address.saved')"
      :options="options"
      @update:model-value="copySavedAddress"
    />
    <AddressFields v-model="draft" />
  </FormDialog>
</template>
