import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { piecesOf } from '../../renderer/run/long-words.tsx'
import { markdownBlocks, markdownSections } from '../../renderer/run/markdown-blocks.ts'

test('cuts between paragraphs, but not inside a code fence or a list', () => {
  const blocks = [
    '# Title\n\n',
    '````md\n```\n\nstill code\n````\n\n',
    'Steps:\n\n1. one\n\n   more\n\n2. two\n\n',
    'End',
  ]
  expect(markdownBlocks(blocks.join(''))).toEqual(blocks)
})

test('a fence that is still open keeps the rest in one piece', () => {
  expect(markdownBlocks('Code:\n\n```js\na\n\nb')).toEqual(['Code:\n\n', '```js\na\n\nb'])
})

test('loses no text, and further lines change only the last piece', async () => {
  const line = fc
    .constantFrom('', 'words', '```', '~~~', '- item', '  indented', '# Head', '\r')
    .map((text) => `${text}\n`)
  const lines = fc.array(line).map((all) => all.join(''))
  await fc.assert(
    fc.property(lines, lines, (start, more) => {
      const settled = markdownBlocks(start).slice(0, -1)
      const grown = markdownBlocks(start + more)
      expect(grown.join('')).toBe(start + more)
      expect(grown.slice(0, settled.length)).toEqual(settled)
    }),
    { seed: 1 },
  )
})

test('a text has the same sections whether it came in pieces or at once', async () => {
  const piece = fc.constantFrom('\n', '\n\n', 'word '.repeat(300), '```', '1', '. ', '- item')
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 60, size: 'max' }), (pieces) => {
      let text = ''
      let sections = markdownSections(text)
      for (const next of pieces) {
        text += next
        sections = markdownSections(text, sections)
      }
      expect(sections).toEqual(markdownSections(text))
      expect([...sections.closed, ...sections.open].join('')).toBe(text)
    }),
    { seed: 1 },
  )
})

test('a long word is cut into short pieces that join to the text, and ordinary text is left whole', () => {
  const text = `See ${'W😀'.repeat(10_000)} and more`
  const pieces = piecesOf(text)
  expect(pieces.join('')).toBe(text)
  expect(pieces.every((piece) => piece.length < 400 && piece.isWellFormed())).toBe(true)
  expect(piecesOf('plain words '.repeat(100))).toHaveLength(1)
})
