import { liftSecrets } from './mcp-secrets.ts'
import { checkName, error, suggest } from './problems.ts'
import type { Skill, Team } from './team.ts'
import type { Problem } from './team-file.ts'
import { OPERATIONS, OTHERS, permissionOf, splitToolName, type ToolConfig, type ToolOf } from './tool-spec.ts'

type Path = Problem['at']

export function checkTool(id: string, tool: ToolConfig): Problem[] {
  if (tool.kind === 'mcp') return checkServer(id, tool)
  const known = [...Object.keys(OPERATIONS[tool.kind]), OTHERS]
  return Object.keys(tool.permissions ?? {})
    .filter((name) => !known.includes(name))
    .map((name) =>
      error(['tools', id, 'permissions', name], `"${id}" has no operation "${name}".`, suggest(name, known)),
    )
}

function checkServer(id: string, tool: ToolOf<'mcp'>): Problem[] {
  const at = ['tools', id]
  if (!tool.command === !tool.url) {
    const has = tool.url ? 'both a "command" and' : 'neither a "command" nor'
    return [error(at, `"${id}" has ${has} a "url".`, 'Give it one of them.')]
  }
  const strays = (tool.url ? (['args', 'cwd', 'env'] as const) : (['headers'] as const)).filter((key) => tool[key])
  return [
    ...strays.map((key) =>
      error([...at, key], `"${key}" has no effect with a ${tool.url ? 'url' : 'command'}.`, 'Remove it.'),
    ),
    ...liftSecrets(tool).lifted.map(({ name, key }) => {
      const fix = `Write \${${name}} and set that variable, or \${secret:${name}} and enter it in the window.`
      return error([...at, key], `${name} in "${id}" looks like a secret, which a team file must not hold.`, fix)
    }),
  ]
}

export function checkToolSkill(team: Team, { id, tool: handler }: Skill, at: Path): Problem[] {
  if (handler === undefined) return []
  const name = typeof handler === 'string' ? handler : handler.name
  const { tool: toolId, operation } = splitToolName(name)
  const tool = Object.hasOwn(team.tools, toolId) ? team.tools[toolId] : undefined
  if (!tool) return checkName('tool', toolId, team.tools, at)
  // A server's operations are known only once it runs.
  const known = tool.kind === 'mcp' ? undefined : Object.keys(OPERATIONS[tool.kind])
  const called = operation ?? (known?.length === 1 ? known[0] : undefined)
  if (known && !known.includes(called ?? '')) {
    const fix = suggest(
      name,
      known.map((operation) => `${toolId}.${operation}`),
    )
    return [error(at, `The skill "${id}" calls "${name}", which is not an operation.`, fix)]
  }
  if (called === undefined || permissionOf(tool, called, false) !== 'off') return []
  const message = `The skill "${id}" calls "${name}", which is off.`
  return [{ severity: 'warning', at, message, fix: 'Set its permission to allow or ask.' }]
}
