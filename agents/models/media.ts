import type { ChatMessage, ModelFile, ModelRequest } from './model.ts'

export function isPdf({ mediaType }: ModelFile): boolean {
  return mediaType === 'application/pdf'
}

export function filesIn({ messages }: ModelRequest): ModelFile[] {
  return messages.flatMap((message) => (message.role === 'user' && message.files) || [])
}

export function base64(file: ModelFile): string {
  return file.bytes().toString('base64')
}

export function dataUrl(file: ModelFile): string {
  return `data:${file.mediaType};base64,${base64(file)}`
}

export async function withPdfsAsText(request: ModelRequest): Promise<ModelRequest> {
  const convert = async (message: ChatMessage): Promise<ChatMessage> => {
    if (message.role !== 'user' || !message.files?.some(isPdf)) return message
    const texts = await Promise.all(message.files.filter(isPdf).map((file) => file.text()))
    return {
      role: 'user',
      text: [...texts, message.text].join('\n\n'),
      files: message.files.filter((file) => !isPdf(file)),
    }
  }
  return { ...request, messages: await Promise.all(request.messages.map(convert)) }
}
