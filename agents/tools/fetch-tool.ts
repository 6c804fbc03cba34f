import * as z from 'zod'
import type { Web } from '../net/web.ts'
import type { Documents } from './documents.ts'
import { type Call, type Connector, failure, type Outcome, offsetField, operation, pageOf } from './operation.ts'

const input = z.object({ url: z.string().max(8000).describe('Starts with http:// or https://'), offset: offsetField })

export class FetchTool implements Connector {
  readonly #web: Web
  readonly #documents: Documents

  constructor(web: Web, documents: Documents) {
    this.#web = web
    this.#documents = documents
  }

  async operations() {
    return [operation('fetch', 'Read a public web page or PDF as text.', input)]
  }

  async call({ args, signal }: Pick<Call, 'args' | 'signal'>): Promise<Outcome> {
    const { url: asked, offset } = input.parse(args)
    const { url, contentType, bytes } = await this.#web.page(asked, signal)
    const document = await this.#documents.read({ name: url, url, mediaType: contentType, bytes }, signal)
    if (!document) throw failure(`${url} is not a page or a document, but ${contentType || 'of an unknown type'}.`)
    const sources = document.text.trim() ? [{ url, title: document.title || url }] : []
    return { parts: pageOf(url, document.text, offset), sources }
  }

  async test(): Promise<string> {
    return 'It needs no setup. It reads public pages only.'
  }
}
