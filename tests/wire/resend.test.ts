import { expect, test } from 'vitest'
import { messageToResend } from '../../agents/domain/resend.ts'

const FILE = { raw: 'aGk=', mediaType: 'text/plain' }
const resend = (message) => messageToResend(JSON.stringify({ params: { message } }))

test.each([
  ['1.0', 'ROLE_USER', [{ text: 'Hi' }, { data: { n: 1 } }, FILE]],
  [
    '0.3',
    'user',
    [
      { kind: 'text', text: 'Hi' },
      { kind: 'data', data: { n: 1 } },
      { kind: 'file', file: { bytes: 'aGk=', mimeType: 'text/plain' } },
    ],
  ],
  [
    'early',
    'user',
    [
      { type: 'text', text: 'Hi' },
      { type: 'data', data: { n: 1 } },
      { type: 'file', data: 'aGk=', mimeType: 'text/plain' },
    ],
  ],
])('a message in the %s dialect is sent again as 1.0, free of its task and context', (_, role, parts) => {
  expect(resend({ messageId: 'old', taskId: 't', contextId: 'c', role, parts })).toEqual({
    messageId: expect.not.stringMatching(/^old$/),
    role: 'ROLE_USER',
    parts: [{ text: 'Hi' }, { data: { n: 1 } }, FILE],
  })
})

test('a bad edit is refused with what is wrong, and where', () => {
  expect(() => messageToResend('{"params": ')).toThrow(/^This is not JSON/)
  expect(() => messageToResend('{"params": {}}')).toThrow(/has no message/)
  expect(() => resend({ parts: [{ text: 'a' }, { text: 5 }] })).toThrow(/params\.message\.parts\[1\]\.text: .*string/)
  expect(() => messageToResend('{"message": {"parts": [{}]}}')).toThrow(/^message\.parts\[0\]: must have exactly one/)
})
