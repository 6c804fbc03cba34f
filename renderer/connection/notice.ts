import './notice.css'

const NOTICES = {
  'no-token': {
    title: 'This page needs its link',
    remedy: 'Open the whole link that “switchboard serve” printed. It ends in #token=…',
  },
  'wrong-token': {
    title: 'This link is not valid',
    remedy: 'Each start of “switchboard serve” prints a new link. Open the latest one, whole.',
  },
  lost: {
    title: 'Connection lost. Reconnecting…',
    remedy: 'Check that “switchboard serve” is still running. This page carries on when it can be reached.',
  },
}

let shown: HTMLDialogElement | undefined

/** Covers the page while the workbench is out of reach, since nothing done on it could be saved. */
export function showNotice(kind: keyof typeof NOTICES | null): void {
  if (shown?.open && shown.dataset.kind === kind) return
  shown?.close()
  shown?.remove()
  if (!kind) return
  const { title, remedy } = NOTICES[kind]
  shown = Object.assign(document.createElement('dialog'), {
    className: 'connection-notice',
    role: 'alertdialog',
    ariaLabel: title,
  })
  shown.dataset.kind = kind
  shown.setAttribute('closedby', 'none')
  shown.append(
    Object.assign(document.createElement('h1'), { textContent: title }),
    Object.assign(document.createElement('p'), { textContent: remedy }),
  )
  document.body.append(shown)
  shown.showModal()
}
