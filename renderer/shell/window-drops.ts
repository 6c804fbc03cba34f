import { attach } from '../files/attachment-store.ts'
import { openTeam, showDialog } from '../team/team-session.ts'
import { isDialogOpen } from '../ui/dialog.tsx'
import { isTextField } from '../ui/text-field.ts'
import { showError, showNotice } from '../ui/toast.tsx'
import { showRightTab } from './selection.ts'

const TEAM_ENDING = /\.(ya?ml|json)$/i
/** A key that only a team has at its top. Without a look, any YAML file would be listed as a broken team. */
const TEAM_KEY = /^(switchboard|agents)\s*:|"switchboard"\s*:\s*\d/m
const LOOK_BYTES = 2 ** 20

/** A team file that is dropped on the window opens, unless it lands on the Run panel, which attaches it. */
export function acceptDrops(): void {
  addEventListener('dragover', stayOnPage)
  addEventListener('drop', stayOnPage)
  addEventListener(
    'drop',
    (event) => {
      const { target, dataTransfer } = event
      const [file, ...others] = dataTransfer?.files ?? []
      if (!file || others.length > 0 || !TEAM_ENDING.test(file.name) || isDialogOpen()) return
      if (target instanceof Element && target.closest('[data-run-panel]')) return
      event.preventDefault()
      // The composer would attach it at once. It is told only that the drag is over.
      event.stopPropagation()
      dispatchEvent(new DragEvent('dragleave', { dataTransfer }))
      openOrAttach(file).catch(showError)
    },
    { capture: true },
  )
}

/** Left alone, a browser would leave the page for a dropped file or link. */
function stayOnPage(event: DragEvent): void {
  const types = event.dataTransfer?.types ?? []
  if (types.includes('Files') || (types.includes('text/uri-list') && !isTextField(event.target))) event.preventDefault()
}

async function openOrAttach(file: File): Promise<void> {
  if (!TEAM_KEY.test(await file.slice(0, LOOK_BYTES).text())) {
    attach([file])
    return showRightTab('run')
  }
  const path = globalThis.desktop?.pathOf(file)
  if (path) return openTeam(path)
  showNotice(`Switchboard cannot tell where ${file.name} lies. Give its path to open it.`)
  showDialog('open')
}
