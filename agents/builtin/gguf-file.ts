import { open, stat } from 'node:fs/promises'
import { homedir } from 'node:os'
import { isAbsolute, resolve } from 'node:path'
import { fileSpec } from '../domain/builtin.ts'
import type { ModelSpec } from '../domain/model-spec.ts'
import { messageOf, Refusal } from '../domain/refusal.ts'

const MAGIC = 'GGUF'

/** Refuses what is plainly no model, before a process is started for it. */
export async function checkGguf(path: string): Promise<{ sizeBytes: number; changedMs: number }> {
  const refuse = (fault: string) => new Refusal('no-model', `${path} ${fault}. Choose a model’s .gguf file.`)
  const unreadable = (error: NodeJS.ErrnoException) => {
    throw refuse(error.code === 'ENOENT' ? 'does not exist' : `cannot be read (${error.code ?? messageOf(error)})`)
  }
  const stats = await stat(path).catch(unreadable)
  if (!stats.isFile()) throw refuse('is not a file')
  const file = await open(path).catch(unreadable)
  const { buffer } = await file.read(Buffer.alloc(MAGIC.length)).finally(() => file.close())
  if (buffer.toString() !== MAGIC) throw refuse('is not in the GGUF format')
  return { sizeBytes: stats.size, changedMs: stats.mtimeMs }
}

/** The model at a path as the user typed it. Without `base`, the path must be a full one. */
export async function ownModel(typed: string, base?: string): Promise<{ spec: ModelSpec; sizeBytes: number }> {
  const path = fileSpec(typed).file.replace(/^~(?=[\\/])/, homedir)
  if (!base && !isAbsolute(path)) throw new Refusal('bad-input', 'Give the file’s full path.')
  const spec = fileSpec(resolve(base ?? '', path))
  return { spec, sizeBytes: (await checkGguf(spec.file)).sizeBytes }
}
