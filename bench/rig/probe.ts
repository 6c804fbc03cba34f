// Loaded into Switchboard's own process, so that its memory is read the same way as a peer's.
import { answerParent } from './child.ts'

answerParent()
process.channel.unref()
