export async function joined(pieces, textOf = (piece) => piece) {
  let text = ''
  for await (const piece of pieces) text += textOf(piece)
  return text
}
