import type { ToolOf } from '../../agents/domain/tool-spec.ts'
import { commandLine, visible } from './tool-looks.ts'
import styles from './tools.module.css'

/** All that starting or calling a server involves. */
export function ServerSummary({ spec }: { spec: ToolOf<'mcp'> }) {
  const lines = (settings: object = {}, sign: string) =>
    Object.entries(settings)
      .map(([name, value]) => `${name}${sign}${value}`)
      .join('\n')
  const facts = {
    Starts: spec.command && commandLine(spec),
    In: spec.cwd,
    Environment: lines(spec.env, '='),
    Calls: spec.url,
    Headers: lines(spec.headers, ': '),
  }
  return (
    <dl className={styles.facts}>
      {Object.entries(facts).map(
        ([label, text]) =>
          text && (
            <div key={label}>
              <dt>{label}</dt>
              <dd>{visible(text)}</dd>
            </div>
          ),
      )}
    </dl>
  )
}
