// Keys are spelt as Electron spells them, with "Mod" for ⌘ on macOS and Ctrl elsewhere: "Mod+Shift+Z", "Shift+Left".

type Press = Pick<KeyboardEvent, 'key' | 'code' | 'ctrlKey' | 'metaKey' | 'shiftKey' | 'altKey'>

const ARROWS: Record<string, string> = { Left: '←', Right: '→', Up: '↑', Down: '↓' }
const SIGNS: Record<string, string> = { ...ARROWS, Plus: '+', Escape: 'Esc' }
const MAC_SIGNS: Record<string, string> = { ...SIGNS, Mod: '⌘', Shift: '⇧', Enter: '↩', Delete: '⌫' }
const OTHER_SIGNS: Record<string, string> = { ...SIGNS, Mod: 'Ctrl', Delete: 'Del' }

const IS_MAC = navigator.platform.startsWith('Mac')

/** Undefined for a press with a modifier that no shortcut uses. */
export function keysOf(press: Press, isMac = IS_MAC): string | undefined {
  const [mod, other] = isMac ? [press.metaKey, press.ctrlKey] : [press.ctrlKey, press.metaKey]
  if (other || press.altKey) return undefined
  const name = nameOf(press)
  // Which signs take Shift depends on the layout.
  const shift = press.shiftKey && /^[A-Z]/.test(name) && name !== 'Plus'
  return [mod && 'Mod', shift && 'Shift', name].filter(Boolean).join('+')
}

function nameOf({ key, code }: Press): string {
  if (key === '+') return 'Plus'
  if (key.length > 1) return key.replace('Arrow', '')
  // A key of another alphabet goes by its place, as does the row of digits where those take Shift.
  const byPlace = /^Digit[1-7]$/.test(code) ? !/[/-]/.test(key) : /\p{L}/u.test(key) && !/[a-z]/i.test(key)
  return byPlace && /^(Key|Digit)/.test(code) ? code.slice(-1) : key.toUpperCase()
}

export function formatKeys(keys: string, isMac = IS_MAC): string {
  const names = keys.split('+')
  // macOS puts ⇧ before ⌘.
  if (isMac) names.sort((a, b) => Number(b === 'Shift') - Number(a === 'Shift'))
  return names.map((name) => (isMac ? MAC_SIGNS : OTHER_SIGNS)[name] ?? name).join(isMac ? '' : '+')
}
