// Installs the package outside the checkout as a user would, on this machine's own Node, and runs its examples.
// The tarball goes into a project and the last commit is installed globally; --all also tries each the other way.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { root } from './out-dir.js'

const OF_THE_CHECKOUT = /^(npm_(?!config_)|npm_config_(\w*prefix|loglevel)$|SWITCHBOARD_|NODE$)/

const scratch = realpathSync(mkdtempSync(join(tmpdir(), 'switchboard-installs-')))
const env = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !OF_THE_CHECKOUT.test(name))),
  PATH: process.env.PATH.split(delimiter)
    .filter((folder) => !folder.includes('node_modules'))
    .join(delimiter),
  npm_config_prefer_offline: 'true',
  SWITCHBOARD_DATA: join(scratch, 'data'),
  XDG_CACHE_HOME: join(scratch, 'cache'),
}

function run(cwd, program, ...args) {
  const { status, stdout, stderr, error } = spawnSync(program, args, { cwd, env, encoding: 'utf8' })
  assert.equal(status, 0, `${program} ${args.join(' ')} failed:\n${error ?? ''}${stdout}${stderr}`)
  return { stdout, stderr }
}

function check(kind, source, isGlobal) {
  const dir = join(scratch, `${kind} ${isGlobal ? 'global' : 'local'}`)
  mkdirSync(dir)
  if (!isGlobal) writeFileSync(join(dir, 'package.json'), '{ "type": "commonjs" }')
  run(dir, 'npm', 'install', ...(isGlobal ? ['--global', '--prefix', dir] : []), source)
  const modules = join(dir, isGlobal ? 'lib/node_modules/switchboard/node_modules' : 'node_modules')
  const cuda = readdirSync(join(modules, '@node-llama-cpp')).filter((name) => name.includes('cuda'))
  // Since `overrides` count only at the root, package.json takes these names itself, for a package that npm skips.
  assert.deepEqual(cuda, [], 'The CUDA builds were installed')
  assert(!readdirSync(modules).includes('vite'), 'The development dependencies were installed')

  const switchboard = (...args) => run(dir, join(dir, isGlobal ? 'bin' : 'node_modules/.bin', 'switchboard'), ...args)
  switchboard('init', 'invoice-desk')
  const query = switchboard('run', 'invoice-desk/team.yaml', 'aged debt')
  assert.match(query.stdout, /Tidewater Freight/)
  assert.doesNotMatch(query.stderr, /needs Node/, 'Node was fetched a second time')
  switchboard('init', 'meeting-booker')
  const prompt = 'Book a meeting about hiring on Friday at 2:30 pm'
  assert.match(switchboard('run', 'meeting-booker/team.yaml', prompt, '--trust').stdout, /hiring/)
  console.log(`ok: ${kind}, installed ${isGlobal ? 'globally' : 'in a project'}`)
}

try {
  console.log(`Installing on Node ${run(scratch, 'node', '--version').stdout.trim()}`)
  const packed = run(root, 'npm', 'pack', '--pack-destination', scratch).stdout.trim().split('\n').at(-1)
  const [tarball, git] = [join(scratch, packed), `git+${pathToFileURL(root)}`]
  check('tarball', tarball, false)
  check('git', git, true)
  if (process.argv.includes('--all')) {
    check('tarball', tarball, true)
    check('git', git, false)
  }
} finally {
  rmSync(scratch, { recursive: true, force: true })
}
