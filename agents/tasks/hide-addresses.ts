const HIDDEN = '[address]'
const WEB_ADDRESS = /\b(?:https?|grpcs?|wss?):\/\/[^\s"'<>()]*[^\s"'<>().,:;]/gi
/** What the system's own errors add: an IP address, a host with its port, or a name that was looked up. */
const BARE_ADDRESS =
  /\b\d{1,3}(?:\.\d{1,3}){3}\b(?::\d+)?|\[[\da-f]*:[\da-f:.]{2,45}\](?::\d+)?|\blocalhost\b(?::\d+)?|(?<=\b(?:E[A-Z_]{5,14}) )[\w.:-]*[.:][\w:-]+|(?<=\bDNS:)[\w*.-]+/g
const MAX_HOSTS = 20

/** A failure's text without the addresses of the owner's models, agents and tools. */
export function hideAddresses(text: string): string {
  const hosts = new Set<string>()
  let hidden = text.replace(WEB_ADDRESS, (address) => {
    const host = URL.parse(address)?.hostname
    if (host && hosts.size < MAX_HOSTS) hosts.add(host)
    return HIDDEN
  })
  for (const host of hosts) {
    const name = host.replace(/[^\w-]/g, '\\$&')
    hidden = hidden.replace(new RegExp(`(?<![\\w.[-])${name}(?![\\w-])(:\\d+)?`, 'gi'), HIDDEN)
  }
  return hidden.replace(BARE_ADDRESS, HIDDEN)
}
