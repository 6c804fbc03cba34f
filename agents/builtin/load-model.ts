import { availableParallelism } from 'node:os'
import {
  ChatMLChatWrapper,
  type ChatWrapper,
  getLlama,
  InsufficientMemoryError,
  type LlamaContextSequence,
  LlamaLogLevel,
  type LlamaModel,
  QwenChatWrapper,
  resolveChatWrapper,
} from 'node-llama-cpp'
import { messageOf, Refusal } from '../domain/refusal.ts'
import { checkHeader } from './gguf-header.ts'
import type { Source } from './model-protocol.ts'

export interface Loaded {
  /** Keeps the last conversation's tokens, so that the next one evaluates only where it differs. */
  sequence: LlamaContextSequence
  wrapper: ChatWrapper
  contextTokens: number
}

export async function loadModel({ file, maxContextTokens }: Source): Promise<Loaded> {
  let complaint: string | undefined
  const llama = await getLlama({
    build: 'never',
    skipDownload: true,
    progressLogs: false,
    logLevel: LlamaLogLevel.error,
    logger: (_level, text) => {
      complaint ??= text.trim().slice(0, 300)
    },
  }).catch((error) => {
    const remedy = 'Use a model server, such as Ollama, or a provider.'
    throw new Refusal('unsupported', `The built-in model cannot run on this computer. ${remedy} (${messageOf(error)})`)
  })
  // With more threads than cores, llama.cpp's threads spend their time waiting for each other.
  llama.maxThreads = Math.min(llama.cpuMathCores, availableParallelism())
  complaint = undefined
  try {
    await checkHeader(file)
    const model = await llama.loadModel({
      modelPath: file,
      gpuLayers: { fitContext: { contextSize: maxContextTokens } },
    })
    const contextTokens = Math.min(maxContextTokens, model.trainContextSize)
    const context = await model.createContext({ contextSize: contextTokens })
    return { sequence: context.getSequence(), wrapper: chatFormatOf(model), contextTokens }
  } catch (error) {
    if (error instanceof InsufficientMemoryError) {
      const remedy = 'Close other programs, lower the model’s contextTokens, or choose a smaller model.'
      throw new Refusal('model-failed', `There is not enough memory for ${file}. ${remedy}`)
    }
    const remedy = 'It may be incomplete, damaged or not a chat model: download it again, or choose another.'
    throw new Refusal('model-failed', `${file} could not be loaded. ${remedy} (${complaint ?? messageOf(error)})`)
  }
}

/** Plain ChatML has no syntax for tools. Qwen's is ChatML with the `<tool_call>` tags that most such models know. */
function chatFormatOf(model: LlamaModel): ChatWrapper {
  const own = resolveChatWrapper(model)
  return own instanceof ChatMLChatWrapper ? new QwenChatWrapper() : own
}
