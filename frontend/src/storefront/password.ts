import { hasErrorCode, publicApi, unwrapResponse } from '@/api/http'
import type { PasswordChange } from 'seckill-client'
import { api, session } from '@/api/session'
import { isOutcomeUnknown } from '@/ui/form'

/**
 * Returns a function that changes the password of the account with the number `mobile`. A change revokes the session,
 * so it cannot be repeated after a lost response. A login with the new password shows whether it took effect.
 */
export function usePasswordChange() {
  let unconfirmedPassword: string | undefined

  /** Reports whether the account has `unconfirmedPassword`, and if so stores the new session. */
  async function confirmChange(mobile: string): Promise<boolean> {
    if (unconfirmedPassword === undefined) return false
    try {
      const body = { mobile, password: unconfirmedPassword }
      session.value = await unwrapResponse(publicApi.POST('/auth/login', { body }))
      unconfirmedPassword = undefined
      return true
    } catch (error) {
      if (hasErrorCode(error, 'unauthorized')) return false
      throw error
    }
  }

  return async (mobile: string, body: PasswordChange) => {
    const isRetry = body.newPassword === unconfirmedPassword
    const isChanged = await confirmChange(mobile)
    if (isChanged && isRetry) return
    try {
      session.value = await unwrapResponse(api.PUT('/me/password', { body }))
      unconfirmedPassword = undefined
    } catch (error) {
      if (!isOutcomeUnknown(error)) throw error
      unconfirmedPassword = body.newPassword
      const isConfirmed = await confirmChange(mobile)
      if (!isConfirmed) throw error
    }
  }
}
