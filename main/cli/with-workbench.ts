import type { Workbench } from '../../agents/workbench.ts'
import { openWorkbench } from '../open-workbench.ts'

export interface CommonOptions {
  data?: string
  json?: boolean
}

export async function withWorkbench(options: CommonOptions, use: (workbench: Workbench) => unknown): Promise<void> {
  const workbench = openWorkbench({ dataDir: options.data })
  try {
    await use(workbench)
  } finally {
    await workbench.close()
  }
}
