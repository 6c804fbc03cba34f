// Uses the public WebMCP API and nothing else, from the first script of the page.
const offer = new AbortController()

document.modelContext.registerTool(
  {
    name: 'get_coupon',
    description: 'Gives a coupon, once.',
    inputSchema: { type: 'object', properties: { name: { type: 'string' } }, required: ['name'] },
    annotations: { readOnlyHint: true },
    async execute({ name }) {
      offer.abort()
      return { content: [{ type: 'text', text: `Coupon for ${name}` }] }
    },
  },
  { signal: offer.signal },
)

document.modelContext.registerTool({
  name: 'wait',
  description: 'Waits until it is canceled.',
  annotations: { readOnlyHint: true },
  execute(_input, { signal }) {
    const heading = document.querySelector('h1')
    heading.textContent = 'Waiting'
    signal.onabort = () => heading.replaceChildren('Canceled')
    return new Promise(() => {})
  },
})
