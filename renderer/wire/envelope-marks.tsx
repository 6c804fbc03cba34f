import { ArrowRight, CircleAlert, TriangleAlert } from 'lucide-react'
import type { EnvelopeRow } from '../../agents/domain/events.ts'
import { literalPattern } from '../../agents/domain/wire.ts'
import { AgentName } from '../run/agent-names.ts'

export function Route({ from, to }: { from: string; to: string }) {
  return (
    <>
      <AgentName id={from} /> <ArrowRight size={11} role="img" aria-label="to" /> <AgentName id={to} />
    </>
  )
}

export function TroubleMark({ trouble }: Pick<EnvelopeRow, 'trouble'>) {
  if (!trouble) return null
  return trouble === 'error' ? (
    <CircleAlert size={13} style={{ color: 'var(--danger)' }} role="img" aria-label="Error" />
  ) : (
    <TriangleAlert size={13} style={{ color: 'var(--warn)' }} role="img" aria-label="Warning" />
  )
}

/** A text with what was searched for marked in it. */
export function Marked({ text, sought }: { text: string; sought?: string }) {
  if (!sought) return text
  const pieces = text.split(new RegExp(`(${literalPattern(sought)})`, 'iu'))
  return pieces.map((piece, index) => (index % 2 ? <mark key={index}>{piece}</mark> : piece))
}

export function formatBytes(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`
  return bytes < 1e6 ? `${(bytes / 1000).toFixed(1)} kB` : `${(bytes / 1e6).toFixed(1)} MB`
}
