import * as z from 'zod'
import { MAX_USD } from './money.ts'

// 60 characters leave room for `ask_` in a tool name, which providers limit to 64.
export const key = z
  .string()
  .regex(/^[A-Za-z0-9][\w-]{0,59}$/, 'use up to 60 letters, digits, "-" and "_", starting with a letter or digit')
  .refine((id) => !(id in Object.prototype), 'this name is reserved; choose another')
export const usd = z.number().min(0).max(MAX_USD)
export const count = z.int().min(1)
export const envName = z
  .string()
  .regex(/^[A-Za-z_]\w*$/, 'give the name of an environment variable, not the key itself')
export const address = z
  .url({ protocol: /^https?$/, error: 'give an address that starts with http:// or https://' })
  .refine((url) => !/^\w+:\/\/[^/]*@/.test(url), 'take the password out of the address; a team file holds no secret')

/** Headers and query parameters that may hold a credential. */
export const SECRET_NAME =
  /auth|token|secret|passw|cookie|credential|signature|session|(^|[-_])(api)?-?_?key$|^(sig|code)$/i

export const keylessAddress = address.refine(
  (url) => ![...url.matchAll(/[?&]([^=&#]*)=/g)].some(([, name = '']) => SECRET_NAME.test(name)),
  'take the key out of the address, and name its environment variable instead; a team file holds no secret',
)
