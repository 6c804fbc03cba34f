switchboard: 1
name: Conformance
agents:
  subject:
    description: Acts out the scenarios of the A2A conformance kit.
    model: none
    skills:
      - id: act
        description: Acts out the scenario that the message's id names
        patterns: ["{text}"]
        module: act.mjs
