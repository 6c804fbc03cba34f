# Put your own documents (text, Markdown, PDF or DOCX) in the folder beside this file. The two in it are made up.
switchboard: 1
name: Document review
id: document-review
description: Each document in a folder is reviewed, and a critic checks the reviews against the documents.
entry: planner
prompts:
  - Review these documents for terms that could cost us money
  - Find anything in these documents that is unclear or contradicts itself

tools:
  documents: { kind: folder, path: documents, permissions: { write: "off" } }

agents:
  planner:
    description: Lists the documents, and says what to look for in each.
    instructions: |
      List the folder. Give one job for each document that the request concerns: its exact path, and what the
      reviewer is to look for, in a full sentence. Do not read the documents.
    tools: [documents]
    output:
      type: object
      required: [jobs]
      properties:
        jobs:
          type: array
          items:
            type: object
            required: [path, lookFor]
            properties: { path: { type: string }, lookFor: { type: string } }
    then: [{ to: reviewer, each: jobs }]
    position: [0, 0]

  reviewer:
    description: Reviews one document.
    instructions: |
      Read the document at the path that you are given, and look for what you are asked to. Reply in Markdown: the
      path as a heading, then up to five points, the gravest first. Quote the words that each point rests on, and
      propose a change. If there is nothing to find, say so.
    tools: [documents]
    questions: false
    then: [critic]
    position: [330, 0]

  critic:
    description: Checks the reviews against the documents, and writes the report.
    instructions: |
      You get reviews of documents. Read each document yourself. Drop every point whose quotation is not in it or
      does not bear the point out, and add what the reviewer missed, above all where two documents disagree.
      Reply with the corrected report in Markdown: a three-line summary, the points by document, and last a short
      list of what you dropped or added.
    tools: [documents]
    questions: false
    position: [660, 0]
