import { isDeepStrictEqual } from 'node:util'
import { type Document, isAlias, isMap, isScalar, isSeq, type Pair, type ParsedNode } from 'yaml'
import { isJsonObject, type Json, type JsonObject } from '../domain/a2a.ts'
import { alignItems } from './align-items.ts'
import { columnOf, type Entry, joinBlock, joinFlow, layOut, type Span, spanOf } from './yaml-layout.ts'
import { spellBlock, spellInline } from './yaml-spelling.ts'

type ParsedPair = Pair<ParsedNode, ParsedNode | null>

/** The text of `yaml` with only what differs from `value` respelt. The library's printer would reformat it all. */
export function patchYaml(source: string, yaml: Document.Parsed, value: Json, isJson: boolean): string | undefined {
  const root = yaml.contents
  const text = root && new Patcher(source, yaml, isJson).patch(root, value)
  if (!root || text == null) return undefined
  const { start, end } = spanOf(source, root)
  return source.slice(0, start) + text + source.slice(end)
}

class Patcher {
  readonly #source: string
  readonly #yaml: Document.Parsed
  readonly #isJson: boolean
  /** What each anchor stands for in the text written so far. An alias stays only while that is what it should be. */
  readonly #anchors = new Map<string, Json>()

  constructor(source: string, yaml: Document.Parsed, isJson: boolean) {
    this.#source = source
    this.#yaml = yaml
    this.#isJson = isJson
  }

  /** New text for the node's span, or undefined where the value cannot take the node's form. */
  patch(node: ParsedNode, value: Json): string | undefined {
    const text = this.#respell(node, value)
    if (text !== undefined && node.anchor) this.#anchors.set(node.anchor, value)
    return text
  }

  #respell(node: ParsedNode, value: Json): string | undefined {
    const old = this.#slice(spanOf(this.#source, node))
    if (isAlias(node)) return isDeepStrictEqual(this.#anchors.get(node.source), value) ? old : undefined
    if (isScalar(node)) {
      if (node.value === value) return old
      const isQuoted = node.type === 'QUOTE_DOUBLE' || node.type === 'QUOTE_SINGLE'
      return isQuoted && typeof value === 'string' && !value.includes('\n') ? spellInline(value, node.type) : undefined
    }
    const layout = layOut(this.#source, node)
    let entries: Entry[]
    if (isMap(node) && isJsonObject(value)) entries = this.#pairs(node.items, layout.spans, value, node.flow)
    else if (isSeq(node) && Array.isArray(value)) entries = this.#items(node.items, layout.spans, value, node.flow)
    else return undefined
    if (node.flow) return layout.spans.length || !entries.length ? joinFlow(this.#source, layout, entries) : undefined
    return entries.length ? joinBlock(this.#source, layout, entries) : undefined
  }

  #pairs(pairs: ParsedPair[], spans: Span[], value: JsonObject, isFlow = false): Entry[] {
    const written = new Set(pairs.map(keyOf))
    let inherited: JsonObject = {}
    const kept = pairs.flatMap((pair, index): (Entry & { key: string })[] => {
      const [key, span] = [keyOf(pair), spans[index] as Span]
      if (key === '<<') {
        const merged = this.#merged(pair.value)
        if (!merged || Object.keys(merged).some((name) => !Object.hasOwn(value, name))) return []
        inherited = merged
        return [{ key, index, text: this.#slice(span) }]
      }
      const item = Object.hasOwn(value, key) ? value[key] : undefined
      return item === undefined ? [] : [{ key, index, text: this.#entry(span, pair.value, item, isFlow, key) }]
    })
    // A new key goes after the written key that precedes it in the value.
    const added = new Map<string | undefined, Entry[]>()
    let previous = kept[0]?.key === '<<' ? '<<' : undefined
    for (const [key, item] of Object.entries(value)) {
      if (written.has(key)) previous = key
      else if (!isDeepStrictEqual(inherited[key], item)) {
        if (!added.has(previous)) added.set(previous, [])
        added.get(previous)?.push({ text: this.#fresh(spans[0], item, isFlow, key) })
      }
    }
    return [...(added.get(undefined) ?? []), ...kept.flatMap((entry) => [entry, ...(added.get(entry.key) ?? [])])]
  }

  #items(nodes: ParsedNode[], spans: Span[], values: Json[], isFlow = false): Entry[] {
    const olds = nodes.map((node): Json => node.toJS(this.#yaml, { maxAliasCount: -1 }))
    return alignItems(olds, values).map((index, position) => {
      const [value, node, span] = [values[position] as Json, nodes[index], spans[index]]
      if (!node || !span)
        return { text: this.#fresh(spans[0], value, isFlow || nodes.every(isFlowMap), undefined, isFlow) }
      return { index, text: this.#entry(span, node, value, isFlow) }
    })
  }

  /** A pair or a list item that was already there. */
  #entry(span: Span, node: ParsedNode | null, value: Json, isFlow: boolean, key?: string): string {
    const inner = node ? spanOf(this.#source, node) : span
    const patched = node ? this.patch(node, value) : undefined
    const after = this.#source.slice(inner.end, span.end)
    if (patched !== undefined) return this.#source.slice(span.start, inner.start) + patched + after
    // The comment goes on the first line, where it cannot become part of a block of text.
    return this.#fresh(span, value, isFlow, key).replace(/(?=\n)|$/, () => after)
  }

  /** A new pair or list item, indented like the entry at `beside`. */
  #fresh(beside: Span | undefined, value: Json, isInline: boolean, key?: string, isFlow = isInline): string {
    const start = beside?.start ?? 0
    let text: string
    if (this.#isJson) {
      const isOwnLine = !this.#source.slice(start - columnOf(this.#source, start), start).trim()
      text = JSON.stringify(value, null, isOwnLine && key !== 'position' ? 2 : 0)
      if (key !== undefined) text = `${JSON.stringify(key)}: ${text}`
    } else if (isInline && (isFlow || !JSON.stringify(value).includes('\\n'))) {
      text = (key === undefined ? (isFlow ? '' : '- ') : `${spellInline(key)}: `) + spellInline(value)
    } else text = spellBlock(key === undefined ? [value] : { [key]: value })
    return text.replace(/\n(?=[^\n])/g, `\n${' '.repeat(columnOf(this.#source, start))}`)
  }

  /** What a merge key brings in, if all its anchors are still there. */
  #merged(node: ParsedNode | null): JsonObject | undefined {
    const sources = (isSeq(node) ? node.items : [node]).map((item) => isAlias(item) && this.#anchors.get(item.source))
    return sources.every(isJsonObject) ? Object.assign({}, ...sources.reverse()) : undefined
  }

  #slice({ start, end }: Span): string {
    return this.#source.slice(start, end)
  }
}

function keyOf({ key }: ParsedPair): string {
  return isScalar(key) ? key.source : ''
}

function isFlowMap(node: ParsedNode): boolean {
  return isMap(node) && node.flow === true
}
