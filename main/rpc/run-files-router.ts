import type { Workbench } from '../../agents/workbench.ts'
import type { Host } from './host.ts'

export function runFilesRouter(_workbench: Workbench, _host: Host) {
  return {}
}
