import './ui/theme.css'
import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { App } from './app.tsx'
import { feedMenuBar } from './commands/menu-bar.ts'
import { listenForShortcuts } from './commands/shortcuts.ts'
import { showRestartNote } from './connection/restart.ts'
import { keepUnsentPrompt } from './connection/unsent-prompt.ts'
import { rememberTabs } from './shell/panels.ts'
import { acceptDrops } from './shell/window-drops.ts'
import { nameTeamInTitle } from './shell/window-title.ts'
import { startSession } from './team/team-session.ts'
import { showError } from './ui/toast.tsx'

const root = document.getElementById('root')
if (!root) throw new Error('index.html has no #root element')

keepUnsentPrompt()
rememberTabs()
nameTeamInTitle()
listenForShortcuts()
feedMenuBar()
acceptDrops()
startSession().then(showRestartNote, showError)
createRoot(root).render(
  <StrictMode>
    <App />
  </StrictMode>,
)
