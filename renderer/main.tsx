import './ui/theme.css'
import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { App } from './app.tsx'
import { keepUnsentPrompt } from './connection/unsent-prompt.ts'
import { startSession } from './team/team-session.ts'
import { showError } from './ui/toast.tsx'

const root = document.getElementById('root')
if (!root) throw new Error('index.html has no #root element')

keepUnsentPrompt()
startSession().catch(showError)
createRoot(root).render(
  <StrictMode>
    <App />
  </StrictMode>,
)
