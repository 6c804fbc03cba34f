import { expect, test } from 'vitest'
import { menuTemplate } from '../../main/desktop/menu-template.ts'

const Edit = [
  [
    { id: 'copy', label: 'Copy', keys: 'Mod+C', enabled: true, textRole: 'copy' as const },
    { id: 'add', label: 'Add', keys: 'A', enabled: true },
  ],
]

function items(setting) {
  const menus = menuTemplate({ Edit }, { isMac: false, isPackaged: true, isElsewhere: false, ...setting })
  return menus.flatMap((menu) => [menu, ...(Array.isArray(menu.submenu) ? menu.submenu : [])])
}
const roles = (setting) => items(setting).map(({ role }) => role)

test('a packaged app has no developer items', () => {
  expect(roles({ isPackaged: false })).toEqual(expect.arrayContaining(['reload', 'toggleDevTools']))
  expect(roles({})).not.toContain('reload')
  expect(roles({})).not.toContain('toggleDevTools')
})

test('on macOS the menu claims no plain key, and copies text for other windows', () => {
  expect(items({ isMac: true }).find(({ id }) => id === 'add').accelerator).toBeUndefined()
  expect(roles({ isMac: true })).not.toContain('copy')
  expect(roles({ isMac: true, isElsewhere: true })).toEqual(expect.arrayContaining(['appMenu', 'copy']))
})
