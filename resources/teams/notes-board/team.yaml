# Needs the desktop app and a default model. Change the board's channel, or compare all three, and see who pays.
switchboard: 1
name: Notes board
id: notes-board
description: A visitor works with a web page through its tools, through its agent as a tool, or over A2A.
entry: visitor
prompts:
  - Add a note to order more coffee, then tell me what is on the board
  - Put what the back office knows about our opening hours on the board
  - Have the back office keep a memo of everything on the board

tools:
  memos: { kind: folder, path: memos }

agents:
  visitor:
    description: Acts for you, on your wallet.
    instructions: |
      You act for the user on a shop's site. The board holds sticky notes, and the back office keeps memos. Neither
      can see the other, so carry over whatever one needs from the other, in full. Say briefly what was done.
    connections:
      - { to: board, use: Reading and adding sticky notes, channel: a2a }
      - { to: office, use: Keeping and looking up memos }
    position: [0, 110]

  board:
    name: Notes board
    description: A web page with sticky notes, and an agent of its own.
    page: board/index.html
    lendModel: true
    permissions: { add_note: allow }
    wallet: { budget: 2, owner: site }
    position: [380, 0]

  office:
    name: Back office
    description: Keeps memos. It cannot see the board.
    instructions: |
      You keep the shop's memos, one Markdown file each, in your folder. Look there before you answer, and give a new
      memo a new file name. You cannot see the notes board: if asked about it, say so.
    tools: [memos]
    wallet: { budget: 2, owner: site }
    position: [380, 220]
