import { hash } from 'node:crypto'

const MAX_NAME_CHARS = 64
/** Names that the model loop keeps for tools of its own. */
const RESERVED = /^(ask_|request_input$)/

/** A name that every provider accepts, and that is not among `taken`, to which it is added. */
export function nameFor(wanted: string, taken: Set<string>): string {
  const safe = wanted.replace(/[^\w-]/g, '_')
  const stem = RESERVED.test(safe) || !/^[A-Za-z]/.test(safe) ? `tool_${safe}` : safe
  let name = stem
  while (name.length > MAX_NAME_CHARS || taken.has(name)) {
    name = `${stem.slice(0, MAX_NAME_CHARS - 7)}_${hash('sha256', wanted + name).slice(0, 6)}`
  }
  taken.add(name)
  return name
}
