import { setTimeout as sleep } from 'node:timers/promises'

const file = { filename: 'output.txt', mediaType: 'text/plain' }
const sendFile = (task) => task.artifact({ parts: [{ ...file, raw: btoa('Generated file content') }] })

/** By the start of the message's id. A longer name comes before a shorter one that it starts with. */
const SCENES = {
  'tck-artifact-text': () => 'Generated text content',
  'tck-artifact-file-url': (task) => task.artifact({ parts: [{ ...file, url: 'https://example.com/output.txt' }] }),
  'tck-artifact-file': sendFile,
  'tck-artifact-data': () => ({ key: 'value', count: 42 }),
  'tck-message-response': (task) => task.reply('Direct message response'),
  async 'tck-input-required'(task) {
    // The kit sends several messages to one waiting task. These words are in those that should finish it.
    for (;;) if (/complete|trigger|(no|for) history/i.test(await task.ask('What next?'))) return 'Hello from TCK'
  },
  'tck-reject-task': (task) => task.reject('rejected'),
  'tck-stream-001': () => 'Stream hello from TCK',
  'tck-stream-002': () => undefined,
  'tck-stream-003': () => 'Stream task lifecycle',
  'tck-stream-ordering-001': () => 'Ordered output',
  'tck-stream-artifact-text': () => 'Streamed text content',
  'tck-stream-artifact-file': sendFile,
  'tck-stream-artifact-chunked'(task) {
    task.write('chunk-1 ')
    return 'chunk-2'
  },
  'test-resubscribe-message-id': (task) => sleep(4000, undefined, { signal: task.signal }),
}

export default function act(_, task) {
  const name = Object.keys(SCENES).find((start) => task.message.messageId.startsWith(start))
  return name ? SCENES[name](task) : 'Hello from TCK'
}
