- name: A fine is never reimbursed
  input: &claim
    employee: E-1002
    purpose: A site survey
    submitted_on: 2026-03-16
    items: [{ date: 2026-03-09, category: fines, amount: 60, currency: USD, receipt: true }]
  answers:
    name-ground: { ground: ineligible }
    explain-refusal: &explained { explanation: The claim is declined. }
  expect:
    path: [price-claim, name-ground, explain-refusal, end]
    result: { eligible_usd: 0 }

- name: A receipt that never comes ends the claim
  input:
    <<: *claim
    items: [{ date: 2026-03-09, category: travel, amount: 60, currency: USD, receipt: false }]
  answers:
    collect-receipts: { receipts_provided: false }
    name-ground: { ground: receipts }
    explain-refusal: *explained
  expect:
    path: [price-claim, collect-receipts, name-ground, explain-refusal, end]

- name: Personal spending is declined
  input: &fare
    <<: *claim
    items: [{ date: 2026-03-09, category: travel, amount: 500, currency: USD, receipt: true }]
  answers:
    screen: { for_work: false, risk: 0 }
    name-ground: { ground: purpose }
    explain-refusal: *explained
  expect:
    path: [price-claim, screen, name-ground, explain-refusal, end]

- name: The manager's refusal is final
  input: *fare
  answers:
    screen: { for_work: true, risk: 0 }
    manager-approval: { manager_approved: false, manager_comment: This trip was not agreed. }
    name-ground: { ground: approver }
    explain-refusal: *explained
  expect:
    path: [price-claim, screen, choose-approvers, manager-approval, name-ground, explain-refusal, end]

- name: Finance sees a suspect claim of any size, and may decline it
  input: *fare
  answers:
    screen: { for_work: true, risk: 2 }
    manager-approval: { manager_approved: true, manager_comment: The trip took place. }
    finance-approval: { finance_approved: false, finance_comment: This fare was paid last month. }
    name-ground: { ground: approver }
    explain-refusal: *explained
  expect:
    path: [price-claim, screen, choose-approvers, manager-approval, finance-approval, name-ground, explain-refusal, end]
