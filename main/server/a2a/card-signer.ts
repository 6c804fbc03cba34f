import { createPrivateKey, createPublicKey, generateKeyPairSync, hash, type KeyObject, randomUUID } from 'node:crypto'
import { existsSync, linkSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { type AgentCard, generateAgentCardSignature } from '@a2a-js/sdk'
import type { JsonObject } from '../../../agents/domain/a2a.ts'
import { Refusal } from '../../../agents/domain/refusal.ts'

const JWKS_PATH = '/.well-known/jwks.json'

/** Signs cards with the data folder's key, which is made on first use. */
export class CardSigner {
  readonly jwks: { keys: object[] }
  readonly #key: KeyObject
  readonly #kid: string

  constructor(dataDir: string) {
    this.#key = keyAt(join(dataDir, 'card-key.pem'))
    const { crv, kty, x, y } = createPublicKey(this.#key).export({ format: 'jwk' })
    this.#kid = hash('sha256', JSON.stringify({ crv, kty, x, y }), 'base64url')
    this.jwks = { keys: [{ kty, crv, x, y, kid: this.#kid, alg: 'ES256', use: 'sig' }] }
  }

  async sign(card: JsonObject, base: string): Promise<JsonObject> {
    const header = { alg: 'ES256', typ: 'JOSE', kid: this.#kid, jku: base + JWKS_PATH }
    // The SDK canonicalizes what it is given as JSON, whatever its types say.
    const { signatures } = await generateAgentCardSignature(this.#key, header)(card as unknown as AgentCard)
    return { ...card, signatures: signatures.map((each) => ({ protected: each.protected, signature: each.signature })) }
  }
}

function keyAt(path: string): KeyObject {
  if (!existsSync(path)) {
    const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' })
    const draft = `${path}.${randomUUID()}`
    writeFileSync(draft, privateKey.export({ type: 'pkcs8', format: 'pem' }), { mode: 0o600, flush: true })
    try {
      // A link appears whole, and never replaces the key of a server that started at the same moment.
      linkSync(draft, path)
    } catch (error) {
      if (!existsSync(path)) throw error
    } finally {
      rmSync(draft)
    }
  }
  try {
    return createPrivateKey(readFileSync(path))
  } catch (cause) {
    throw new Refusal('storage', `${path} cannot be read as a key. Delete it to sign cards with a new one.`, { cause })
  }
}
