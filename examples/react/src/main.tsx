import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { createClient } from 'seckill-client'
import { Sale } from './Sale'

const origin = document.querySelector<HTMLMetaElement>('meta[name="seckill-api"]')?.content ?? location.origin
const client = createClient({ origin })

// The shop links to this page as ?sale=ID#token=TOKEN, with a token from POST /admin/buyer-tokens.
const saleId = new URLSearchParams(location.search).get('sale') ?? ''
const token = new URLSearchParams(location.hash.slice(1)).get('token')
history.replaceState(null, '', location.pathname + location.search)
if (token) await client.session.logInWithToken(token).catch(console.error)

createRoot(document.body).render(
  <StrictMode>
    <Sale client={client} saleId={saleId} />
  </StrictMode>,
)
