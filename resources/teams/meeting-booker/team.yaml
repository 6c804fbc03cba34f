# Works with no model. Leave the day out, and the task waits for it: the same task goes on once you answer.
switchboard: 1
name: Meeting booker
id: meeting-booker
description: Asks for the day if it is missing, and makes an invitation for your calendar.
prompts:
  - Book a meeting about the launch
  - Book a meeting about hiring on Friday at 2:30 pm

agents:
  booker:
    description: Makes a calendar invitation for a meeting.
    model: none
    skills:
      - id: book
        description: Makes an invitation for a half-hour meeting, and asks for the day if it is missing
        patterns: ["book a meeting about {request}"]
        module: book.ts
    position: [0, 0]
