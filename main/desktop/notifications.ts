import { app, type BrowserWindow, Notification } from 'electron'
import { headlineOf, type InboxItem } from '../../agents/domain/inbox.ts'
import type { Inbox } from '../../agents/inbox.ts'
import { oneLine } from '../cli/terminal.ts'
import { sendCommand } from './window-messages.ts'

const GATHER_MS = 700
/** What arrives closer together than this is one burst. */
const BURST_GAP_MS = 5000
const MARKUP: Record<string, string> = { '<': '‹', '>': '›', '&': '＆' }

/** Keeps the badge at the Inbox's count, and tells of what comes while the user is elsewhere. */
export function announceInbox(window: BrowserWindow, inbox: Inbox): void {
  // Held, because one that has been collected no longer hears its click.
  let shown: Notification | undefined
  let arrivedAt = 0

  function withdraw(): void {
    shown?.close()
    shown = undefined
  }

  const stop = inbox.watch(GATHER_MS, (arrived) => {
    const { owner } = inbox.counts()
    app.setBadgeCount(owner)
    if (owner === 0) withdraw()
    const [first] = arrived
    if (!first) return
    const sameBurst = shown !== undefined && Date.now() - arrivedAt < BURST_GAP_MS
    arrivedAt = Date.now()
    if (sameBurst || window.isFocused() || !Notification.isSupported()) return
    withdraw()
    shown = new Notification(wording(first, arrived.length - 1)).on('click', () => sendCommand(window, 'inbox'))
    shown.show()
  })
  app.setBadgeCount(inbox.counts().owner)
  window.on('focus', withdraw).once('closed', () => {
    stop()
    withdraw()
  })
}

function wording(item: InboxItem, more: number): { title: string; body: string } {
  const { wait, teamName, prompt } = item
  const about = `${teamName}: ${wait.kind === 'question' ? wait.question : prompt}`
  return { title: `${plain(headlineOf(item), 60)}${more > 0 ? `, and ${more} more` : ''}`, body: plain(about, 160) }
}

/** Some of Linux's notification servers read markup and others would show its escapes, so its signs become look-alikes. */
function plain(text: string, length: number): string {
  const line = oneLine(text, length)
  return process.platform === 'linux' ? line.replace(/[<>&]/g, (sign) => MARKUP[sign] ?? '') : line
}
