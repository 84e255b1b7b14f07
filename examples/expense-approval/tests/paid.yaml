- name: A routine claim of exactly $100 needs no approval
  input: &claim
    employee: E-1001
    purpose: A visit to a customer in Leeds
    submitted_on: 2026-03-16
    items: [{ date: 2026-03-09, category: travel, amount: 100, currency: USD, receipt: true }]
  answers:
    screen: &routine { for_work: true, risk: 0 }
    confirm-payment: &confirmed { confirmation: You will be paid on Friday. }
  expect:
    path: [price-claim, screen, choose-approvers, pay, confirm-payment, end]
    result: { eligible_usd: 100, deductions: [] }

- name: A late receipt is accepted, and over $100 needs the manager
  input:
    <<: *claim
    items: [{ date: 2026-03-09, category: lodging, amount: 180, currency: EUR, receipt: false }]
  answers:
    collect-receipts: { receipts_provided: true }
    screen: *routine
    manager-approval: &approved { manager_approved: true, manager_comment: Agreed beforehand. }
    confirm-payment: *confirmed
  expect:
    path: [price-claim, collect-receipts, screen, choose-approvers, manager-approval, pay, confirm-payment, end]
    result: { eligible_usd: 194.4 }

- name: Over $2,000 needs Finance too
  input:
    <<: *claim
    items: [{ date: 2026-03-09, category: travel, amount: 2000.01, currency: USD, receipt: true }]
  answers:
    screen: *routine
    manager-approval: *approved
    finance-approval: { finance_approved: true, finance_comment: The fare is on the receipt. }
    confirm-payment: *confirmed
  expect:
    path: [price-claim, screen, choose-approvers, manager-approval, finance-approval, pay, confirm-payment, end]
