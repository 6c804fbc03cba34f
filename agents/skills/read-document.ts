import type { DocumentWork } from './skill-protocol.ts'

const MAX_TEXT_CHARS = 10_000_000
const SKIPPED = ['nav', 'script', 'style', 'noscript', 'template', 'svg', 'img', 'title', 'select', '[hidden]']

/** A document's text and title. Runs in the skill process. */
export async function readDocument({ format, base64, charset, url }: DocumentWork) {
  const bytes = Buffer.from(base64, 'base64')
  const read = async () => {
    if (format === 'pdf') return readPdf(bytes)
    if (format === 'docx') return readHtml(await docxAsHtml(bytes))
    const { decodeBuffer } = await import('encoding-sniffer')
    return readHtml(decodeBuffer(bytes, { transportLayerEncodingLabel: charset, defaultEncoding: 'utf-8' }), url)
  }
  const { text, title } = await read()
  if (text.length > MAX_TEXT_CHARS) throw new Error(`it has over ${MAX_TEXT_CHARS / 1e6} million characters, the limit`)
  return { text, title: title.trim().slice(0, 300) }
}

async function readPdf(bytes: Buffer) {
  const { extractText, getDocumentProxy, getMeta } = await import('unpdf')
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 })
  try {
    const { text: pages } = await extractText(pdf)
    if (!pages.some((page) => page.trim())) throw new Error('it holds no text, and may be a scan')
    const text = pages.map((page, index) => (pages.length > 1 ? `[Page ${index + 1}]\n${page}` : page)).join('\n\n')
    return { text, title: String((await getMeta(pdf)).info.Title ?? '') }
  } finally {
    await pdf.loadingTask.destroy()
  }
}

/** By way of HTML, so that tables, lists and footnotes keep their shape. */
async function docxAsHtml(buffer: Buffer): Promise<string> {
  const { default: mammoth } = await import('mammoth')
  const convertImage = mammoth.images.imgElement(async () => ({ src: '' }))
  return (await mammoth.convertToHtml({ buffer }, { convertImage })).value
}

async function readHtml(html: string, url?: string) {
  const { convert } = await import('html-to-text')
  const pathRewrite = (path: string) => (path.startsWith('#') ? path : (URL.parse(path, url)?.href ?? path))
  const text = convert(html, {
    wordwrap: false,
    limits: { maxDepth: 200, maxInputLength: html.length + 1 },
    selectors: [
      ...SKIPPED.map((selector) => ({ selector, format: 'skip' })),
      ...[1, 2, 3, 4, 5, 6].map((level) => ({ selector: `h${level}`, options: { uppercase: false } })),
      { selector: 'a', options: { pathRewrite, hideLinkHrefIfSameAsText: true } },
      { selector: 'tr', format: 'block', options: { leadingLineBreaks: 1, trailingLineBreaks: 1 } },
      ...['td', 'th'].map((selector) => ({ selector, format: 'inlineSurround', options: { suffix: ' | ' } })),
      ...['td > p', 'th > p'].map((selector) => ({ selector, format: 'inlineSurround', options: { suffix: ' ' } })),
    ],
  })
  return { text, title: convert(/<title[^<>]*>([^<]*)/i.exec(html)?.[1] ?? '', { wordwrap: false }) }
}
