import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { PACKAGE_ROOT } from '../../main/paths.ts'
import { cliFor } from '../support/cli.ts'
import { asks, openDesk, PATIENCE, replies, wonders } from '../support/desk.ts'

const hasScript = spawnSync('script', ['--version'], { encoding: 'utf8' }).stdout?.includes('util-linux')

/** Runs the command line on a pseudo-terminal, which util-linux's `script` provides. */
function atTerminal({ dataDir }, args, env = {}) {
  const command = ['exec', process.execPath, join(PACKAGE_ROOT, 'main/cli/main.ts'), ...args]
    .map((word) => `'${word}'`)
    .join(' ')
  const child = spawn('script', ['-qec', command, '/dev/null'], {
    env: { ...process.env, SHELL: '/bin/sh', VISUAL: '', EDITOR: '', SWITCHBOARD_DATA: dataDir, ...env },
  })
  onTestFinished(() => void child.kill('SIGKILL'))
  let screen = ''
  let read = 0
  child.stdout.setEncoding('utf8').on('data', (text) => {
    screen += text
  })
  return {
    done: once(child, 'close').then(([status]) => ({ status, screen })),
    async reply(prompt, keys) {
      await vi.waitFor(() => expect(screen.slice(read)).toContain(prompt), PATIENCE)
      read = screen.length
      child.stdin.write(keys)
    },
  }
}

describe.runIf(hasScript)('at a terminal', () => {
  test('each approval and question is asked in turn, and what is left goes on later', async () => {
    const desk = await openDesk({
      agents: { boss: { connections: ['signer', 'asker'] }, signer: replies('Draft', { approve: true }), asker: {} },
      scripts: { boss: asks('signer', 'signer', 'signer', 'asker'), asker: wonders('Which day?') },
    })
    const first = atTerminal(desk, ['run', desk.path, 'Go', '--trust'])
    await first.reply('[l]ater?', 'e\r')
    await first.reply('Edit: ', ', mended\r')
    await first.reply('pprove the edit', 'a\r')
    await first.reply('[l]ater?', 'r\r')
    await first.reply('Why?', 'Too stern\r')
    await first.reply('[l]ater?', 'l\r')
    await first.reply('Your answer', 'Monday\ror Tuesday\r')
    expect((await first.done).status).toBe(3)

    const { waiting } = (await cliFor(desk)('inbox', '--json')).json()
    expect(waiting).toMatchObject([{ agent: 'signer', kind: 'approval', output: 'Draft' }])
    const silent = await atTerminal(desk, ['resume', waiting[0].runId, '--no-input']).done
    expect(silent.status).toBe(3)

    const second = atTerminal(desk, ['resume', waiting[0].runId], { EDITOR: 'sed -i s/Draft/Final/' })
    await second.reply('[l]ater?', 'edit\r')
    await second.reply('pprove the edit', 'approve\r')
    expect((await second.done).status).toBe(0)
    expect((await desk.settled(waiting[0].runId)).text).toMatch(/Draft, mended.*Too stern.*Final.*Monday\nor Tuesday/s)
  })

  test('a key is taken unseen, leaving the window’s own in place, and money only as it is typed', async () => {
    const desk = await openDesk({ agents: { a: { wallet: { budget: 0 } } }, model: { apiKeyEnv: 'DESK_TEST_KEY' } })
    const { store } = desk.workbench
    store.write(() => store.sql(`insert into secrets values (?, x'01')`).run(new URL(desk.server.url).origin))
    const terminal = atTerminal(desk, ['run', desk.path, 'Go', '--trust', '--max-cost', '0.000001'])
    await terminal.reply('hidden', 'sk-unseen\r')
    await terminal.reply('for later): ', 'lots\r')
    await terminal.reply('for later): ', '1\r')
    await terminal.reply('for later): ', '1\r')
    const { status, screen } = await terminal.done
    expect(status).toBe(0)
    expect(screen).toMatch(/plain digits/)
    expect(screen).not.toContain('sk-unseen')
    expect(desk.server.requests[0].headers.authorization).toBe('Bearer sk-unseen')
    expect(desk.wallet('a').addedNano).toBe(1e9)
    expect(desk.sql('select * from secrets')).toHaveLength(1)
  })

  test('Ctrl-C at a question leaves the run waiting', async () => {
    const desk = await openDesk({ agents: { a: replies('Draft', { approve: true }) } })
    const terminal = atTerminal(desk, ['run', desk.path, 'Go', '--trust'])
    await terminal.reply('[l]ater?', '\x03')
    expect((await terminal.done).status).toBe(3)
    expect(desk.workbench.inbox.counts().owner).toBe(1)
  })
})
