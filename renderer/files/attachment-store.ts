import { create } from 'zustand'
import { type FileRef, MAX_FILE_BYTES } from '../../agents/domain/files.ts'
import { messageOf } from '../../agents/domain/refusal.ts'
import { api } from '../api.ts'

const MAX_ATTACHMENTS = 100

export interface Attachment {
  /** The same for the same file, attached twice. */
  id: string
  name: string
  sizeBytes: number
  stored: Promise<FileRef>
  /** Once it is stored. */
  file?: FileRef
}

interface AttachmentState {
  attachments: Attachment[]
  /** Why files of the last lot were not attached. */
  problems: string[]
}

/** The files that go with the next prompt. */
export const useAttachments = create<AttachmentState>(() => ({ attachments: [], problems: [] }))

export const FILE_LIMIT = `${MAX_FILE_BYTES / 2 ** 20} MB`

/** Files are read one at a time, so that a large lot is never in memory at once. */
let queue: Promise<unknown> = Promise.resolve()

export function attach(files: Iterable<File>): void {
  useAttachments.setState({ problems: [] })
  for (const file of files) {
    const { attachments } = useAttachments.getState()
    const id = `${file.name}/${file.size}/${file.lastModified}`
    if (attachments.some((other) => other.id === id)) continue
    if (attachments.length === MAX_ATTACHMENTS) {
      complain(`A prompt takes up to ${MAX_ATTACHMENTS} files. For more, give an agent a Folder tool.`)
      break
    }
    if (file.size > MAX_FILE_BYTES) complain(`${file.name} is larger than ${FILE_LIMIT}, the limit for a file.`)
    else add(id, file)
  }
}

export function detach({ id }: Pick<Attachment, 'id'>): void {
  change((attachments) => attachments.filter((other) => other.id !== id))
  useAttachments.setState({ problems: [] })
}

function add(id: string, source: File): void {
  const { name, size: sizeBytes } = source
  const stored = queue.then(async () => api.files.add({ name, base64: await base64Of(source) }))
  change((attachments) => [...attachments, { id, name, sizeBytes, stored }])
  queue = stored.then(
    (file) => change((attachments) => attachments.map((other) => (other.id === id ? { ...other, file } : other))),
    (error) => {
      change((attachments) => attachments.filter((other) => other.id !== id))
      complain(messageOf(error))
    },
  )
}

function base64Of(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader()
    reader.onload = () => resolve(String(reader.result).split(';base64,')[1] ?? '')
    reader.onerror = () =>
      reject(new Error(`${file.name} could not be read. If it is a folder, attach the files in it.`))
    reader.readAsDataURL(file)
  })
}

function change(edit: (attachments: Attachment[]) => Attachment[]): void {
  useAttachments.setState(({ attachments }) => ({ attachments: edit(attachments) }))
}

function complain(problem: string): void {
  useAttachments.setState(({ problems }) => ({ problems: [...problems, problem] }))
}
