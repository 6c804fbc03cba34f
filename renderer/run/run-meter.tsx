import { showBottomTab } from '../shell/selection.ts'
import { Button } from '../ui/button.tsx'
import { AgainstCap } from './against-cap.tsx'
import { useRun } from './run-store.ts'

export function RunMeter() {
  const spend = useRun(({ run }) => run?.spend)
  const capNano = useRun(({ run }) => run?.capNano ?? 0)
  if (!spend) return null
  return (
    <Button onClick={() => showBottomTab('ledger')}>
      <AgainstCap label="This run" spend={spend} capNano={capNano} />
    </Button>
  )
}
