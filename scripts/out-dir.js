import { resolve } from 'node:path'
import { fileURLToPath } from 'node:url'

export const root = fileURLToPath(new URL('..', import.meta.url))

/** Where the build goes. SWITCHBOARD_OUT names another folder inside the package, such as `.cache/mine`. */
export const outDir = resolve(root, process.env.SWITCHBOARD_OUT || 'out')
