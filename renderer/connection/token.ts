const KEY = 'switchboard-token'

/** The token of the link that opened this tab. It moves to the tab's storage, out of the address bar and bookmarks. */
export function currentToken(): string | null {
  const linked = /^#token=([\w-]+)/.exec(location.hash)?.[1]
  if (linked) {
    sessionStorage.setItem(KEY, linked)
    history.replaceState(null, '', location.pathname)
  }
  return sessionStorage.getItem(KEY)
}

/** Waits for a link with another token. Pasted into this tab, it changes only the fragment, and loads no page. */
export async function nextToken(refused: string | null): Promise<void> {
  while (currentToken() === refused) {
    await new Promise((resolve) => addEventListener('hashchange', resolve, { once: true }))
  }
}
