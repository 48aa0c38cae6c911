<script setup lang="ts">
import { ref } from 'vue'
import { buildIdParams, isTransientError, unwrapResponse } from '@/api/http'
import type { AddressInput, SavedAddress } from 'seckill-client'
import { api } from '@/api/session'
import FormDialog from '@/ui/FormDialog.vue'
import { createAddressDraft, useCreateAddress } from './address'
import AddressFields from './AddressFields.vue'

const props = defineProps<{ savedAddress?: SavedAddress }>()
const createFormValues = () => ({
  address: createAddressDraft(props.savedAddress?.address),
  default: props.savedAddress?.default ?? false,
})
const body = ref(createFormValues())
const createAddress = useCreateAddress()
/** The body of a create request whose outcome is unknown. */
let unconfirmedBody: AddressInput | undefined
let createdId: string | undefined

const updateAddress = (id: string) =>
  unwrapResponse(api.PUT('/me/addresses/{id}', { ...buildIdParams(id), body: body.value }))

async function saveAddress() {
  const existingId = props.savedAddress?.id ?? createdId
  if (existingId) return updateAddress(existingId)
  // Repeating the unconfirmed request returns its address, which then receives any edits made since.
  const createBody = unconfirmedBody ?? { ...body.value, address: { ...body.value.address } }
  const createdAddress = await createAddress(createBody).catch((error: unknown) => {
    unconfirmedBody = isTransientError(error) ? createBody : undefined
    throw error
  })
  unconfirmedBody = undefined
  createdId = createdAddress.id
  return JSON.stringify(createBody) === JSON.stringify(body.value) ? createdAddress : updateAddress(createdId)
}

function resetForm() {
  body.value = createFormValues()
  unconfirmedBody = undefined
  createdId = undefined
}
</script>

<template>
  <FormDialog
    variant="compact"
    :label="$t(savedAddress ? 'common.edit' : 'address.add')"
    :title="$t(savedAddress ? 'address.edit' : 'address.add')"
    :submit-label="$t('common.save')"
    :action="saveAddress"
    :unknown-outcome-message="$t('address.unconfirmed')"
    @open="resetForm"
  >
    <AddressFields v-model="body.address" />
    <label v-if="!savedAddress?.default" class="checkbox"
      ><input v-model="body.default" type="checkbox" />{{ $t('address.makeDefault') }}</label
    >
  </FormDialog>
</template>
