// Each system and processor is built on itself: the app carries this machine's Node and native libraries.
import { cpSync, globSync } from 'node:fs'
import { join, relative } from 'node:path'
import { outDir, root } from './scripts/out-dir.js'

const out = relative(root, outDir)
const system = process.platform.replace('win32', 'win').replace('darwin', 'mac')
const FOR_NODE = [
  'package.json',
  'bin',
  'scripts/out-dir.js',
  'resources/teams',
  'node_modules/node/bin',
  'node_modules/better-sqlite3/package.json',
  'node_modules/better-sqlite3/lib',
]
const [nodeLicence] = globSync('node_modules/node/node_modules/*/LICENSE')
if (!nodeLicence) throw new Error('The licence of Node, which the app carries, is missing. Run “npm ci”.')

/** @type {import('electron-builder').Configuration} */
export default {
  appId: 'app.switchboard.desktop',
  // biome-ignore lint/suspicious/noTemplateCurlyInString: electron-builder fills these in
  artifactName: 'Switchboard-${version}-${os}-${arch}.${ext}',
  directories: { output: 'dist', buildResources: 'packaging' },
  icon: 'resources/icon.png',
  publish: null,
  // One binary of each serves Node and Electron alike.
  npmRebuild: false,
  electronLanguages: ['en', 'en-US'],
  // Without it, electron-builder downloads the version in package.json.
  electronDist: process.env.ELECTRON_OVERRIDE_DIST_PATH,

  files: [
    'package.json',
    'resources/icon.png',
    { from: out, to: 'out', filter: ['{main,preload,renderer}/**'] },
    '!node_modules/better-sqlite3/{deps,src}',
    `!node_modules/better-sqlite3/prebuilds/!(${process.platform}-${process.arch}.node)`,
    '!node_modules/node-llama-cpp/llama/gitRelease.bundle',
    `!node_modules/@node-llama-cpp/!(${system}-${process.arch}*)/**`,
  ],
  // The window's own code stays in the archive, which Electron checks. Beside it lies a package for plain Node, which
  // runs skills, the built-in model and the command line.
  asar: { smartUnpack: false },
  asarUnpack: ['node_modules/**', '!node_modules/better-sqlite3/{package.json,lib/**}'],
  // Not as extraResources, which would be left out of the archive.
  afterPack({ appOutDir, packager }) {
    const unpacked = join(packager.getResourcesDir(appOutDir), 'app.asar.unpacked')
    for (const path of FOR_NODE) cpSync(join(root, path), join(unpacked, path), { recursive: true })
    for (const part of ['main', 'renderer'])
      cpSync(join(outDir, part), join(unpacked, 'out', part), { recursive: true })
  },
  extraResources: [
    { from: 'packaging/bin', to: 'bin', filter: system === 'win' ? '*.cmd' : 'switchboard' },
    { from: nodeLicence, to: 'licenses/node.txt' },
    { from: 'LICENSE', to: 'licenses/switchboard.txt' },
    { from: `${out}/main/licenses.md`, to: 'licenses/engine.md' },
    { from: `${out}/renderer/licenses.md`, to: 'licenses/window.md' },
  ],

  electronFuses: {
    runAsNode: false,
    enableNodeOptionsEnvironmentVariable: false,
    enableNodeCliInspectArguments: false,
    enableCookieEncryption: true,
    enableEmbeddedAsarIntegrityValidation: true,
    onlyLoadAppFromAsar: true,
    grantFileProtocolExtraPrivileges: false,
    // Setting a fuse breaks the signature without which Apple's processors run nothing.
    resetAdHocDarwinSignature: true,
  },

  mac: { target: 'dmg', category: 'public.app-category.developer-tools' },
  // Windows shows notifications only if the shortcut has the id that the app goes by, and this is Electron's default.
  win: { target: 'nsis', appId: 'electron.app.Switchboard' },
  nsis: { oneClick: false, allowToChangeInstallationDirectory: true },
  linux: { target: ['AppImage', 'tar.gz'], category: 'Development', executableName: 'switchboard' },
}
