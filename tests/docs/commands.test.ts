import { globSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { Command } from 'commander'
import { expect, test } from 'vitest'
import { PACKAGE_ROOT } from '../../main/paths.ts'
import { startCli } from '../support/cli.ts'
import { pages } from './manual.ts'

const reference = pages.find(({ path }) => path.endsWith('command-line.md'))
const optionsIn = (text) => text.match(/(?<![\w-])--[a-z][\w-]*/g) ?? []
const spansOf = (page) => page.all('codespan').map(({ text }) => text)

/** The options of each command, such as "token add". The entry file runs on import, so its own come from its help. */
async function commandOptions() {
  const program = new Command()
  for (const file of globSync(join(PACKAGE_ROOT, 'main/cli/program/*.ts'))) {
    for (const [name, add] of Object.entries(await import(file))) if (/^add\w+Commands$/.test(name)) add(program)
  }
  const help = async (...args) =>
    (await startCli(join(tmpdir(), 'switchboard-unused'), [...args, '--help']).done).stdout
  const commands = new Map()
  const [, overview] = (await help()).split('Options:')
  for (const [, name] of overview.matchAll(/^ {2}([a-z]+) /gm)) {
    const command = program.commands.find((each) => each.name() === name)
    if (!command) commands.set(name, optionsIn(await help(name)))
    else if (command.commands.length === 0) commands.set(name, optionsIn(command.helpInformation()))
    else for (const sub of command.commands) commands.set(`${name} ${sub.name()}`, optionsIn(sub.helpInformation()))
  }
  return commands
}

/** What the pages tell a reader to type, without the program's name. */
function typedLines() {
  const shown = pages.flatMap((page) => [
    ...spansOf(page),
    ...page.blocks.filter(({ language }) => language === 'sh').map(({ text }) => text.replaceAll('\\\n', '')),
  ])
  const rows = reference.all('table').flatMap(({ header, rows }) => (header[0].text === 'Command' ? rows : []))
  return [
    ...shown.flatMap((text) => text.match(/(?<=(^|[ (])switchboard )[a-z].*/gm) ?? []),
    ...rows.flatMap(([names, , options]) =>
      names.tokens
        .filter(({ type, text }) => type === 'codespan' && !text.startsWith('switchboard'))
        .map(({ text }) => `${text} ${options.text}`),
    ),
  ]
}

test('the manual names every command and option, and no others', async () => {
  const commands = await commandOptions()
  const named = new Set()
  for (const line of typedLines()) {
    const name = [...commands.keys()].find((name) => line.match(`^${name}\\b`))
    expect(name, line).toBeDefined()
    expect(commands.get(name), line).toEqual(expect.arrayContaining(optionsIn(line)))
    named.add(name)
  }
  expect(named).toEqual(new Set(commands.keys()))
  expect(new Set(spansOf(reference).flatMap(optionsIn))).toEqual(new Set([...commands.values()].flat()))
})
