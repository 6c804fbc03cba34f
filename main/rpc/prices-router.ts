export function pricesRouter(..._: unknown[]) {
  return {}
}
