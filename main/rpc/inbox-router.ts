export function inboxRouter(..._: unknown[]) {
  return {}
}
