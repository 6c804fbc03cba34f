import { fileURLToPath } from 'node:url'
import { onTestFinished } from 'vitest'
import { SkillRunner } from '../../agents/skills/skill-runner.ts'
import { folderWith } from '../teams/team-folder.ts'

export const LAUNCH = {
  command: process.execPath,
  args: [fileURLToPath(new URL('../../agents/skills/skill-process.ts', import.meta.url))],
}

/** A runner over a folder with these files. */
export function skillsIn(files) {
  const dir = folderWith(files)
  const runner = new SkillRunner(LAUNCH)
  onTestFinished(() => runner.close())
  const run = async (skill, input = {}, host = {}, signal = new AbortController().signal) => {
    const message = { messageId: 'm', role: 'ROLE_USER', parts: [{ text: 'asked' }] }
    return (await runner.run({ skill: { id: 's', patterns: [], ...skill }, input, message, dir }, host, signal)).parts
  }
  return { dir, runner, run }
}

export function isAlive(pid) {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}
