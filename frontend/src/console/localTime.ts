import { FieldError } from '@/format/input'
import { t } from '@/i18n'

export const timeZoneName = Intl.DateTimeFormat().resolvedOptions().timeZone

/** Formats `timestamp` as the value of a datetime-local input: local time, with minute precision. */
export function formatTimeInput(timestamp: string | number): string {
  const date = new Date(timestamp)
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16)
}

export function parseTimeInput(field: string, text: string): string {
  const timestamp = new Date(text).getTime()
  // Date shifts a time in a daylight saving gap by an hour, which the round trip detects.
  if (Number.isNaN(timestamp) || formatTimeInput(timestamp) !== text) {
    throw new FieldError(field, t('console.sale.nonexistentTime'))
  }
  return new Date(timestamp).toISOString()
}
