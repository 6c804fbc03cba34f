import { type Artifact, dataOf, isJsonObject, type Part, readableText, textOf } from '../domain/a2a.ts'
import type { Fact } from '../domain/events.ts'
import { type FileRef, filesOf } from '../domain/files.ts'
import type { TaskRecord } from './task-table.ts'

const REQUEST_PREVIEW = 2000

export function openedFact({ agent, parentId, senders, via, message }: TaskRecord): Fact & { type: 'task-opened' } {
  return {
    type: 'task-opened',
    agent,
    parentId,
    senders,
    via,
    request: previewOf(message.parts),
    ...filesIn(message.parts),
  }
}

export function chunkFact({ artifactId, name, parts }: Artifact, append: boolean): Fact {
  return { type: 'chunk', artifactId, name, append, text: textOf(parts), data: dataOf(parts), ...filesIn(parts) }
}

/** A row that is sent alone reads best as its values. */
export function previewOf(parts: Part[]): string {
  const data = dataOf(parts)
  if (textOf(parts) || !isJsonObject(data)) return readableText(parts).slice(0, REQUEST_PREVIEW)
  return Object.values(data)
    .map((value) => (typeof value === 'object' ? JSON.stringify(value) : value))
    .join(' · ')
    .slice(0, REQUEST_PREVIEW)
}

function filesIn(parts: Part[]): { files?: FileRef[] } {
  const files = filesOf(parts)
  return files.length > 0 ? { files } : {}
}
