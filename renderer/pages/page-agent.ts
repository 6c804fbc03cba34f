import { isWebAddress } from '../../agents/domain/page.ts'
import { Refusal } from '../../agents/domain/refusal.ts'
import { keylessAddress } from '../../agents/domain/schema-fields.ts'
import type { TeamDoc } from '../../agents/domain/team.ts'
import { readAddress } from '../remote/remote-agent.ts'
import { agentOf, changeAgent } from '../team/agent-edits.ts'
import { unlessEmpty } from '../team/fields.ts'

const IS_HOST = /^(localhost|\d+(\.\d+){3}|\[::1\])([:/]|$)|^[\w-]+(\.[\w-]+)*\.(?!x?html?([/?#]|$))[a-z]{2,}([:/]|$)/i
// One letter before the colon is a Windows drive.
const HAS_SCHEME = /^[a-z][a-z\d+.-]+:/i

/** A URL or a path as people paste it, spelt for a team file. */
export function readPage(text: string): string {
  // File managers put quotes around a copied path.
  const typed = text.trim().replace(/^(["'])(.*)\1$/, '$2')
  if (/^file:\/\/\//i.test(typed)) return decodeURIComponent(new URL(typed).pathname).replace(/^\/(?=[a-z]:)/i, '')
  const isHost = !typed.startsWith('.') && IS_HOST.test(typed)
  if (typed && !isHost && !HAS_SCHEME.test(typed)) return typed
  const url = isHost ? readAddress(typed) : keylessAddress.safeParse(typed).data
  if (url) return url
  throw new Refusal('bad-input', 'Give an http:// or https:// address with no password in it, or the path of a file.')
}

/** What the user granted one page is not handed on to another. */
export function movePage(doc: TeamDoc, id: string, page: string): TeamDoc {
  const agent = agentOf(doc, id)
  if (agent?.page === page) return doc
  const limits = Object.entries(agent?.permissions ?? {}).filter(([, permission]) => permission !== 'allow')
  return changeAgent(doc, id, { page, lendModel: undefined, permissions: unlessEmpty(Object.fromEntries(limits)) })
}

/** Its host, or its file's name. */
export function shortAddress(page: string): string {
  return (isWebAddress(page) ? URL.parse(page)?.host : page.split(/[\\/]/).at(-1)) || page
}
