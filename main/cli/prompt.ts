import { spawnSync } from 'node:child_process'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { Refusal } from '../../agents/domain/refusal.ts'
import { printable, tell } from './terminal.ts'

export function mayAsk({ json, input }: { json?: boolean; input?: boolean }): boolean {
  return !json && input !== false && process.stdin.isTTY && process.stderr.isTTY
}

/** What is typed, trimmed; undefined after Ctrl-C or Ctrl-D. A secret is not echoed. */
export function ask(prompt: string, { secret = false, prefill = '' } = {}): Promise<string | undefined> {
  const output = secret ? undefined : process.stderr
  const terminal = createInterface({ input: process.stdin, output, terminal: true, historySize: 0 })
  const lines: string[] = []
  if (secret) process.stderr.write(printable(prompt))
  terminal.setPrompt(printable(prompt))
  terminal.prompt()
  terminal.write(prefill)
  // Lines that are pasted together are one answer, and must not answer the next questions.
  terminal.on('line', (line) => lines.push(line) === 1 && setImmediate(() => terminal.close()))
  return new Promise((resolve) => {
    terminal.once('close', () => {
      if (secret || lines.length === 0 || terminal.line) process.stderr.write('\n')
      resolve(lines.length > 0 ? [...lines, terminal.line].join('\n').trim() : undefined)
    })
  })
}

/** Anything but a yes is a no. */
export async function confirm(question: string, preface?: string): Promise<boolean> {
  if (preface) tell(preface)
  return /^y(es)?$/i.test((await ask(`${question} [y/N] `)) ?? '')
}

/** The text as the user changes it: in their editor, or on the line itself if they name none and it is one line. */
export async function edit(text: string, extension: string): Promise<string | undefined> {
  const named = process.env.VISUAL || process.env.EDITOR
  if (!named && !/\p{Cc}/u.test(text)) return ask('Edit: ', { prefill: text })
  const editor = named || (process.platform === 'win32' ? 'notepad' : 'vi')
  const dir = mkdtempSync(join(tmpdir(), 'switchboard-'))
  const name = `edit.${extension}`
  try {
    writeFileSync(join(dir, name), `${text}\n`)
    // The variable may hold arguments, as in `code --wait`.
    const { status } = spawnSync(`${editor} "${join(dir, name)}"`, { shell: true, stdio: [0, 2, 2] })
    if (status !== 0) throw new Refusal('bad-input', `The editor "${editor}" failed. Name another in EDITOR.`)
    return new TextDecoder().decode(readFileSync(join(dir, name))).trimEnd()
  } finally {
    rmSync(dir, { recursive: true, force: true })
  }
}
