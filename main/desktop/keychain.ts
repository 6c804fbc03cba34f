import { safeStorage } from 'electron'
import type { Keychain } from '../../agents/store/secrets.ts'

/** The system's keychain, if there is one. Without a keyring, Linux would encrypt with a password that is public. */
export function systemKeychain(): Keychain | undefined {
  if (process.platform === 'linux' && safeStorage.getSelectedStorageBackend() === 'basic_text') return undefined
  if (!safeStorage.isEncryptionAvailable()) return undefined
  return {
    encrypt: (text) => safeStorage.encryptString(text),
    decrypt: (sealed) => safeStorage.decryptString(sealed),
  }
}
