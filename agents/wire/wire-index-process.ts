// Indexes what the wire's index lacks, with only the processor time that nothing else wants, and ends.
import { constants, setPriority } from 'node:os'
import { indexWire } from './index-writer.ts'

const [databasePath = '', indexPath = ''] = process.argv.slice(2)
setPriority(constants.priority.PRIORITY_LOW)
indexWire(databasePath, indexPath)
