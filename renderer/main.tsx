import './ui/theme.css'
import { StrictMode } from 'react'
import { createRoot } from 'react-dom/client'
import { App } from './app.tsx'
import { startSession } from './team/team-session.ts'
import { showError } from './ui/toast.tsx'

const root = document.getElementById('root')
if (!root) throw new Error('index.html has no #root element')

startSession().catch(showError)
createRoot(root).render(
  <StrictMode>
    <App />
  </StrictMode>,
)
