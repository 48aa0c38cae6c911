import { useQuery } from '@tanstack/vue-query'
import { reactive } from 'vue'
import { unwrapResponse } from '@/api/http'
import { useIdempotentCreate } from '@/api/idempotency'
import type { Address, AddressInput, SavedAddress } from 'seckill-client'
import { api } from '@/api/session'

async function fetchAddresses() {
  const { items } = await unwrapResponse(api.GET('/me/addresses'))
  return items
}

export function useAddresses() {
  return reactive(useQuery({ queryKey: ['addresses'], queryFn: fetchAddresses }))
}

/** Returns an editable copy of `address`, or an empty address. */
export function createAddressDraft(address?: Address): Address {
  return { recipient: '', phone: '', street: '', ...address }
}

export function useCreateAddress() {
  return useIdempotentCreate<AddressInput, SavedAddress>((options) => api.POST('/me/addresses', options))
}
