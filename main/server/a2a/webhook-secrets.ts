import { isJsonObject } from '../../../agents/domain/a2a.ts'
import { HIDDEN } from '../../../agents/net/echo.ts'
import { withoutSecrets } from '../../../agents/store/wiretap.ts'

/** The keys that lead to a webhook's config, in requests and replies of every dialect. */
const LEADS_TO_CONFIG = /^(params|result|configuration|configs?|authentication)$|push_?notification/i

/**
 * A body as it may be recorded, and the credentials that were taken out of it. This goes by place, not by value, since
 * the request may be one that will be refused, and a token may be too short to be searched for.
 */
export function withoutWebhookSecrets(body: unknown): { body: unknown; secrets: string[] } {
  const secrets: string[] = []
  const clean = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(clean)
    if (!isJsonObject(value)) return value
    const copy: Record<string, unknown> = { ...value }
    for (const [key, field] of Object.entries(value)) {
      if ((key === 'token' || key === 'credentials') && field) {
        if (typeof field === 'string' && secrets.length < 20) secrets.push(field)
        copy[key] = HIDDEN
      } else if (key === 'url' && typeof field === 'string') copy[key] = withoutSecrets(field)
      else if (LEADS_TO_CONFIG.test(key)) copy[key] = clean(field)
    }
    return copy
  }
  return { body: clean(body), secrets }
}
