import { asks, openDesk } from '../support/desk.ts'

export const exported = async (desk, runId) => (await Array.fromAsync(desk.workbench.runFiles.export(runId))).join('')

export const importText = (desk, text) =>
  desk.workbench.runFiles.import(
    (async function* () {
      for (let at = 0; at < text.length; at += 60_000) yield text.slice(at, at + 60_000)
    })(),
  )

export const linesOf = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))

export const textOf = (lines) => lines.map((line) => JSON.stringify(line)).join('\n')

export const openTeam = (scripts = {}) =>
  openDesk({
    agents: { manager: { connections: ['writer'] }, writer: { fee: 0.01 } },
    scripts: { manager: asks('writer'), ...scripts },
  })

/** Every row of every table, but for those that are named. */
export function tablesOf(desk, ...others) {
  const names = desk.sql(`select name from sqlite_schema where type = 'table'`).map(({ name }) => name)
  const kept = names.filter((name) => !others.includes(name))
  return Object.fromEntries(kept.map((name) => [name, desk.sql(`select * from ${name}`)]))
}
