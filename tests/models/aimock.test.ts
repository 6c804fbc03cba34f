import { LLMock } from '@copilotkit/aimock'
import { expect, onTestFinished, test } from 'vitest'
import { openDesk, replies } from '../support/desk.ts'

test.each(['openai', 'anthropic', 'google', 'openai-compatible'])(
  '%s delegates in parallel against aimock',
  async (provider) => {
    const mock = new LLMock({ host: '127.0.0.1', port: 0, chunkSize: 5 })
    const results = ({ messages }) => messages.filter(({ role }) => role === 'tool').map(({ content }) => content)
    const toolCalls = ['a', 'b'].map((id) => ({ name: `ask_${id}`, arguments: { message: `Job for ${id}` } }))
    mock.on({ predicate: (request) => /Apples.*Pears/s.test(results(request).join()) }, { content: 'Fruit salad' })
    mock.on({ userMessage: 'Go', hasToolResult: false }, { toolCalls })
    await mock.start()
    onTestFinished(() => mock.stop())
    const desk = await openDesk({
      agents: { manager: { connections: ['a', 'b'] }, a: replies('Apples'), b: replies('Pears') },
      model: { provider, baseUrl: provider === 'openai-compatible' ? `${mock.url}/v1` : mock.url, apiKeyEnv: 'KEY' },
      env: { KEY: 'made-up-key' },
    })
    const run = await desk.run('Go')
    expect([run.root.statusText, run.text, run.spend.calls]).toEqual([undefined, 'Fruit salad', 2])
    expect(mock.getRequests()).toHaveLength(2)
    desk.expectBooksClosed()
  },
)
