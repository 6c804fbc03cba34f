import type { FileRef } from '../../agents/domain/files.ts'
import { type Attachment, useAttachments } from '../files/attachment-store.ts'
import { useComposer } from '../run/composer-store.ts'
import { keep, kept } from './keepsakes.ts'

const PROMPT = 'unsent-prompt'
const FILES = 'unsent-files'

/** Brings back what was in the composer, and keeps each change at once, since a page that crashes gets no warning. */
export function keepUnsentPrompt(): void {
  const files = kept<(Omit<Attachment, 'stored'> & { file: FileRef })[]>(FILES) ?? []
  useComposer.setState({ prompt: kept<string>(PROMPT) ?? '' })
  useAttachments.setState({ attachments: files.map((each) => ({ ...each, stored: Promise.resolve(each.file) })) })
  useComposer.subscribe(({ prompt }, before) => prompt !== before.prompt && keep(PROMPT, prompt || undefined))
  useAttachments.subscribe(({ attachments }) =>
    keep(
      FILES,
      attachments.flatMap(({ stored, ...each }) => (each.file ? each : [])),
    ),
  )
}
