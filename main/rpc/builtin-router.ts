export function builtinRouter(..._: unknown[]) {
  return {}
}
