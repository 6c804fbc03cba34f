import type { Part } from '../domain/a2a.ts'
import { type FileRef, filesOf, isStored } from '../domain/files.ts'
import type { ChatMessage, ModelFile } from '../models/model.ts'
import type { Files } from '../store/files.ts'
import type { Activation } from '../tasks/activation.ts'
import type { TaskTable } from '../tasks/task-table.ts'
import type { Tools } from '../tools/tools.ts'
import { quote } from './prompt.ts'

const SHOWN_AS_IT_IS = /^(image\/(png|jpeg|gif|webp)|application\/pdf)$/

interface Means {
  files: Files
  tools: Tools
  tasks: TaskTable
}

export interface Reading {
  text: string
  files: ModelFile[]
}

/** Turns parts into what a task's model reads, and remembers the files among them so that the model can pass them on. */
export class Reader {
  /** By the name that the model knows it under, which is unique. */
  readonly files = new Map<string, FileRef>()
  readonly #activation: Activation
  readonly #means: Means

  constructor(activation: Activation, means: Means) {
    this.#activation = activation
    this.#means = means
  }

  /** The conversation so far: each earlier request, what was asked and refused on the way, and its answer; then this one. */
  async conversation(): Promise<ChatMessage[]> {
    const { tasks } = this.#means
    const messages: ChatMessage[] = []
    const say = (text: string) => messages.push({ role: 'assistant', text, calls: [] })
    for (const earlier of tasks.earlierInContext(this.#activation.task)) {
      messages.push({ role: 'user', ...(await this.read(earlier.message.parts)) })
      for (const { said, answer } of tasks.exchangesOf(earlier)) {
        say(said)
        const reason = answer.kind === 'refuse' ? `I refuse that. ${answer.reason ?? ''}`.trim() : ''
        messages.push({ role: 'user', text: answer.kind === 'text' ? answer.text : reason })
      }
      const { text } = await this.read(earlier.artifacts.flatMap((artifact) => artifact.parts))
      say(earlier.state === 'completed' && text ? text : `${text}\n(That task ended as ${earlier.state}.)`.trim())
    }
    return [...messages, { role: 'user', ...(await this.read(this.#activation.task.message.parts)) }]
  }

  /** Parts that others made carry their source in `metadata.from`, and are quoted. */
  async read(parts: readonly Part[]): Promise<Reading> {
    const texts: string[] = []
    const files: ModelFile[] = []
    for (const part of parts) {
      const [file] = filesOf([part])
      const source = part.metadata?.from
      const text = part.text ?? JSON.stringify(part.data ?? null)
      if (file) texts.push(await this.#readFile(file, files))
      else texts.push(typeof source === 'string' ? quote(source, text) : text)
    }
    return { text: texts.join('\n\n'), files }
  }

  async #readFile(file: FileRef, shown: ModelFile[]): Promise<string> {
    const name = this.#name(file)
    const { url, mediaType } = file
    const source = `file ${name}`
    if (!isStored(url)) return quote(source, `A link to a file, which has not been fetched: ${url}`)
    const text = async () => {
      const found = await this.#activation.attempt(() => this.#means.tools.textOf(file, this.#activation.signal))
      return quote(source, found ?? `This file (${mediaType}) cannot be read as text.`)
    }
    if (!SHOWN_AS_IT_IS.test(mediaType)) return text()
    shown.push({ name, mediaType, bytes: () => this.#means.files.read(url), text })
    return `Attached: ${JSON.stringify(name)}`
  }

  #name(file: FileRef): string {
    let name = file.name
    for (let n = 2; (this.files.get(name)?.url ?? file.url) !== file.url; n++) name = `${file.name} (${n})`
    this.files.set(name, file)
    return name
  }
}
