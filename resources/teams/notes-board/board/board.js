import { serveA2a } from './a2a.js'
import { work } from './agent.js'
import { addNote, COLORS, noteTools, showNotes } from './notes.js'

const form = document.querySelector('form')
const status = document.querySelector('#status')

form.color.append(...COLORS.map((color) => new Option(color)))
form.onsubmit = (event) => {
  event.preventDefault()
  try {
    addNote(Object.fromEntries(new FormData(form)), 'You')
    form.text.value = ''
  } catch (error) {
    form.text.setCustomValidity(error.message)
    form.reportValidity()
  }
}
form.oninput = () => form.text.setCustomValidity('')
showNotes()

const agentTool = {
  name: 'ask_page_agent',
  description: "Hands a request to the board's own agent, which knows the house rules, and gives its answer.",
  inputSchema: {
    type: 'object',
    properties: { message: { type: 'string', description: 'The whole request.' } },
    required: ['message'],
  },
  execute: ({ message }, { signal, taskId } = {}) => work([{ role: 'user', text: message }], { signal, taskId }),
}

serveA2a()
if (document.modelContext) {
  for (const tool of [...noteTools('Visiting agent'), agentTool]) document.modelContext.registerTool(tool)
  status.textContent = 'Open to agents: WebMCP tools and A2A'
}
