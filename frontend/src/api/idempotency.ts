export { createIdempotentSender as useIdempotentCreate } from 'seckill-client'
