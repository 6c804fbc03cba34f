import { Refusal } from '../agents/domain/refusal.ts'
import { ownNode } from '../bin/node-24.js'
import { PACKAGE_ROOT } from './paths.ts'

/**
 * How to start one of the engine's processes. Every host uses a real Node. Electron's binary is fused against acting as
 * one, and its utility processes can neither lead a process group, by which a skill's own children are ended, nor fork,
 * by which llama.cpp tries a graphics driver before it depends on it.
 */
export function nodeLaunch(entry: string) {
  if (!process.versions.electron) return { command: process.execPath, args: [entry] }
  // An installed package has none of its own, and is lent the Node of the command that opened the window.
  const command = ownNode(PACKAGE_ROOT) ?? process.env.SWITCHBOARD_NODE
  if (!command) throw new Refusal('unsupported', 'Node was not found. Open the window with the command “switchboard”.')
  // The app ignores this variable, and its processes must not be a way around that.
  return { command, args: [entry], env: { NODE_OPTIONS: '' } }
}
