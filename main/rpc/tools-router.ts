export function toolsRouter(..._: unknown[]) {
  return {}
}
