interface Findable {
  label: string
  kind: string
}

const plain = (text: string) => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase()

/** Those that have every typed word: first where the label is what was typed, then where it starts so, or has it. */
export function search<Item extends Findable>(items: Item[], typed: string): Item[] {
  const words = plain(typed).split(/\s+/).filter(Boolean)
  const phrase = words.join(' ')
  const rank = ({ label }: Item) =>
    [plain(label) === phrase, plain(label).startsWith(phrase), plain(label).includes(phrase), true].indexOf(true)
  return items
    .filter(({ label, kind }) => words.every((word) => plain(`${label} ${kind}`).includes(word)))
    .sort((a, b) => rank(a) - rank(b))
}
