import { randomUUID } from 'node:crypto'

interface Task {
  ask(question: string): Promise<string>
  artifact(artifact: { name: string; parts: object[] }): void
}

const WEEKDAYS = ['sunday', 'monday', 'tuesday', 'wednesday', 'thursday', 'friday', 'saturday']
const DAY = new RegExp(`(?:^|\\s)(?:on )?(today|tomorrow|${WEEKDAYS.join('|')}|\\d{4}-\\d\\d-\\d\\d)$`, 'i')
const TIME = /(?:^|\s)at (\d{1,2})(?::([0-5]\d))? ?([ap]m)?$/i

/** Makes an invitation. It sends nothing: open the file to add it to a calendar. */
export default async function book({ request }: { request: string }, task: Task) {
  const { rest: topic, ...asked } = readWhen(request)
  let { day, minutes } = asked
  while (!day) {
    const answer = readWhen(await task.ask('Which day? Give a weekday, "tomorrow", or a date as YYYY-MM-DD.'))
    // "Next Friday" means different days to different people, so anything more than the day is asked again.
    if (answer.rest === '') day = answer.day
    minutes = answer.minutes ?? minutes
  }
  const start = new Date(day)
  start.setHours(0, minutes ?? 600, 0, 0)
  const raw = Buffer.from(invitation(topic, start)).toString('base64')
  task.artifact({ name: 'Invitation', parts: [{ raw, filename: 'meeting.ics', mediaType: 'text/calendar' }] })
  const when = start.toLocaleString('en-US', { dateStyle: 'full', timeStyle: 'short' })
  return `Here is the invitation to a meeting about ${topic} on ${when}.`
}

/** Takes a day and a time, in either order, off the end of the text. */
function readWhen(text: string): { rest: string; day?: Date; minutes?: number } {
  const last = takeTime(text.trim().replace(/[.!]$/, ''))
  const [words = '', name] = DAY.exec(last.rest) ?? []
  const before = last.rest.slice(0, last.rest.length - words.length)
  const day = name && !/\bnext$/i.test(before) ? dateOf(name.toLowerCase()) : undefined
  if (!day) return last
  return { day, ...(last.minutes === undefined ? takeTime(before) : { ...last, rest: before }) }
}

function takeTime(text: string): { rest: string; minutes?: number } {
  const [clock = '', hour, minute = 0, half] = TIME.exec(text) ?? []
  const hours = half ? (Number(hour) % 12) + (half.toLowerCase() === 'pm' ? 12 : 0) : Number(hour)
  if (!(hours < 24)) return { rest: text }
  // With no am or pm, nobody means a meeting before seven in the morning.
  return {
    rest: text.slice(0, -clock.length),
    minutes: (hours < 7 && !half ? hours + 12 : hours) * 60 + Number(minute),
  }
}

function dateOf(name: string): Date | undefined {
  if (/^\d/.test(name)) {
    const date = new Date(`${name}T12:00`)
    return date.getDate() === Number(name.slice(-2)) ? date : undefined
  }
  const date = new Date()
  const ahead = { today: 0, tomorrow: 1 }[name] ?? ((WEEKDAYS.indexOf(name) - date.getDay() + 6) % 7) + 1
  date.setDate(date.getDate() + ahead)
  return date
}

function invitation(topic: string, start: Date): string {
  const stamp = (date: Date) => date.toISOString().replace(/[-:]|\.\d+/g, '')
  const summary = topic.replace(/\s+/g, ' ').replace(/[\\;,]/g, '\\$&')
  const event = [`UID:${randomUUID()}`, `DTSTAMP:${stamp(new Date())}`, `DTSTART:${stamp(start)}`, 'DURATION:PT30M']
  const head = ['BEGIN:VCALENDAR', 'VERSION:2.0', 'PRODID:-//Switchboard//Meeting booker//EN', 'BEGIN:VEVENT']
  return [...head, ...event, `SUMMARY:Meeting about ${summary}`, 'END:VEVENT', 'END:VCALENDAR', ''].join('\r\n')
}
