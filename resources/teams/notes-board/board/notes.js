export const COLORS = ['yellow', 'pink', 'blue', 'green']
const MAX_LENGTH = 500
const MAX_NOTES = 500

export const listNotes = () => JSON.parse(localStorage.getItem('notes') ?? '[]')

export function addNote({ text, color = COLORS[0] }, by) {
  const notes = listNotes()
  if (typeof text !== 'string' || !text.trim()) throw new Error('A note needs some text.')
  if (text.length > MAX_LENGTH) throw new Error(`A note holds at most ${MAX_LENGTH} characters. Shorten it.`)
  if (!COLORS.includes(color)) throw new Error(`The colours are ${COLORS.join(', ')}.`)
  if (notes.length >= MAX_NOTES) throw new Error(`The board is full at ${MAX_NOTES} notes. Remove some first.`)
  const note = { text: text.trim(), color, by }
  save([...notes, note])
  return note
}

function save(notes) {
  localStorage.setItem('notes', JSON.stringify(notes))
  showNotes()
}

export function showNotes() {
  const notes = listNotes()
  const items = notes.map(({ text, color, by }, index) => {
    const item = document.querySelector('#note').content.firstElementChild.cloneNode(true)
    item.dataset.color = color
    item.querySelector('p').textContent = text
    item.querySelector('span').textContent = by
    item.querySelector('button').onclick = () => save(notes.toSpliced(index, 1))
    return item
  })
  document.querySelector('#notes').replaceChildren(...items)
  document.querySelector('#empty').hidden = notes.length > 0
}

/** The same tools serve visiting agents and the board's own. `by` signs the notes that they add. */
export const noteTools = (by) => [
  {
    name: 'list_notes',
    description: 'Lists the sticky notes on the board, oldest first.',
    inputSchema: { type: 'object', properties: {} },
    annotations: { readOnlyHint: true, untrustedContentHint: true },
    execute: () => ({ notes: listNotes() }),
  },
  {
    name: 'add_note',
    description: 'Puts one sticky note on the board.',
    inputSchema: {
      type: 'object',
      properties: {
        text: { type: 'string', description: 'What the note says, as plain text.' },
        color: { type: 'string', enum: COLORS },
      },
      required: ['text'],
    },
    execute: (input) => ({ added: addNote(input, by) }),
  },
]
