- name: A harmless alert is only written up
  input: { service: search, alert: A replica restarted and a spare took over. }
  answers:
    assess: { severity: 0, data_at_risk: false }
    write-up: { summary: No user noticed. }
  expect:
    path: [assess, open-incident, write-up, end]
    result: { follow_up: A ticket for the owners }

- name: Data at risk goes straight to the owners, whatever the severity
  input: { service: checkout, alert: Some orders are written twice. }
  answers:
    assess: { severity: 1, data_at_risk: true }
    page-owners: { acknowledged_by: the payments rota }
    write-up: { summary: Handed over at once. }
  expect:
    path: [assess, open-incident, page-owners, write-up, end]
    result: { follow_up: A review within 2 working days }

- name: Just past a limit is no recovery, and exactly on it is
  input: { service: checkout, alert: A third of payments fail. }
  answers:
    assess: { severity: 2, data_at_risk: false }
    mitigate:
      - { error_percent: 0.5, p95_ms: 801 }
      - { error_percent: 0.5, p95_ms: 800 }
    write-up: { summary: The standby processor mended it. }
  expect:
    path:
      [
        assess,
        open-incident,
        next-mitigation,
        mitigate,
        check-recovery,
        next-mitigation,
        mitigate,
        check-recovery,
        write-up,
        end,
      ]

- name: The owners are paged once the mitigations run out
  input: { service: notifications, alert: Emails are delayed. }
  answers:
    assess: { severity: 1, data_at_risk: false }
    mitigate:
      - { error_percent: 40, p95_ms: 9000 }
      - { error_percent: 35, p95_ms: 9000 }
    page-owners: { acknowledged_by: the messaging rota }
    write-up: { summary: Neither mitigation helped. }
  expect:
    path:
      [
        assess,
        open-incident,
        next-mitigation,
        mitigate,
        check-recovery,
        next-mitigation,
        mitigate,
        check-recovery,
        page-owners,
        write-up,
        end,
      ]
