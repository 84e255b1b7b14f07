- name: An angry customer gets a tier-2 ticket
  input: { message: You have charged me twice. Fix it today or I cancel. }
  answers:
    triage: { billing: true, tone: angry }
  expect:
    path: [triage, escalate, end]

- name: A calm customer gets a reply
  input: { message: Was the second charge a duplicate? }
  answers:
    triage: { billing: true, tone: calm }
    reply: { reply: "It was, and it qualifies for a refund." }
  expect:
    path: [triage, reply, end]
    result: { message: Was the second charge a duplicate? }

- name: A reviewer settles a tone that the model is unsure of
  input: { message: Third time that I have asked about this invoice. }
  answers:
    triage: { billing: true, tone: calm }
  confidence:
    triage: { tone: 0.55 }
  reviews:
    triage: { tone: angry }
  scripts:
    escalate: { ticket_id: 100001, queue: tier2 }
  expect:
    path: [triage, escalate, end]
