import { expect, test } from 'vitest'
import { nearest } from '../../renderer/canvas/nearest.ts'
import { formatKeys, keysOf } from '../../renderer/commands/keys.ts'
import { search } from '../../renderer/commands/search.ts'

const press = (key, code, held = {}) => ({
  key,
  code,
  ctrlKey: false,
  metaKey: false,
  shiftKey: false,
  altKey: false,
  ...held,
})

test('a shortcut is the same on other systems and keyboard layouts', () => {
  expect(keysOf(press('z', 'KeyZ', { metaKey: true, shiftKey: true }), true)).toBe('Mod+Shift+Z')
  expect(keysOf(press('k', 'KeyK', { ctrlKey: true }), true)).toBeUndefined()
  expect(keysOf(press('я', 'KeyZ', { ctrlKey: true }), false)).toBe('Mod+Z')
  expect(keysOf(press('z', 'KeyY', { ctrlKey: true }), false)).toBe('Mod+Z')
  expect(keysOf(press('/', 'Digit7', { ctrlKey: true, shiftKey: true }), false)).toBe('Mod+/')
  expect(keysOf(press('&', 'Digit1', { ctrlKey: true }), false)).toBe('Mod+1')
  expect(keysOf(press('+', 'Digit1'), false)).toBe('Plus')
  expect([formatKeys('Mod+Shift+Z', true), formatKeys('Mod+Shift+Z', false)]).toEqual(['⇧⌘Z', 'Ctrl+Shift+Z'])
})

test('the command palette puts the closest match first, whatever the case and accents', () => {
  const items = ['Add Résumé writer', 'Resume writer', 'Tidy'].map((label) => ({ label, kind: 'Edit' }))
  expect(search(items, 'RESUME ').map(({ label }) => label)).toEqual(['Resume writer', 'Add Résumé writer'])
})

test('an arrow key prefers its own row, and reaches an agent that lies under another', () => {
  const places = new Map<string, [number, number]>([
    ['a', [0, 0]],
    ['aside', [100, 200]],
    ['b', [300, 0]],
    ['under', [300, 0]],
  ])
  expect(nearest(places, 'a', 'Right')).toBe('b')
  expect(nearest(places, 'b', 'Right')).toBe('under')
  expect(nearest(places, 'a', 'Down')).toBe('aside')
  expect(nearest(places, 'a', 'Left')).toBeUndefined()
})
