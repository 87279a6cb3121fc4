# docs/operations.md has a section for each. Gauges are the same in every process, hence max().
groups:
  - name: fd-advisor
    rules:
      - alert: NoApi
        expr: absent(up{job="fd-advisor-api"} == 1)
        for: 2m
        labels: {severity: page}
        annotations: {summary: No API process is running.}

      - alert: NoWorker
        expr: absent(up{job="fd-advisor-worker"} == 1)
        for: 2m
        labels: {severity: page}
        annotations: {summary: No worker is running.}

      - alert: DatabaseDown
        expr: min(fd_advisor_database_up) == 0
        for: 1m
        labels: {severity: page}
        annotations: {summary: A process cannot read the database.}

      - alert: BookingUnknown
        expr: max(fd_advisor_oldest_unknown_booking_seconds) > 300
        labels: {severity: page}
        annotations: {summary: The core has not said whether it moved a customer's money.}

      - alert: RenewalOverdue
        expr: max(fd_advisor_oldest_overdue_renewal_seconds) > 900
        labels: {severity: page}
        annotations: {summary: A renewal's next step has been due for over 15 minutes.}

      - alert: JobWaiting
        expr: max(fd_advisor_oldest_waiting_job_seconds) > 120
        for: 1m
        labels: {severity: page}
        annotations: {summary: A job has waited for over two minutes.}

      - alert: JobsFailing
        expr: >
          sum(increase(fd_advisor_jobs_ended_total{outcome="failed"}[15m]))
          > 0.02 * sum(increase(fd_advisor_jobs_ended_total[15m]))
        for: 5m
        labels: {severity: page}
        annotations: {summary: Over 2% of jobs fail.}

      - alert: ErrandsUndelivered
        expr: min(min_over_time(fd_advisor_undelivered_errands[1m])) > 0
        for: 10m
        labels: {severity: page}
        annotations: {summary: "Renewals, events or replies are not reaching Temporal."}

      - alert: MessagesHeld
        expr: sum by (cause) (increase(fd_advisor_messages_held_total[5m])) > 0
        for: 10m
        labels: {severity: page}
        annotations: {summary: "A process keeps putting work back ({{ $labels.cause }})."}

      - alert: ApprovalWaiting
        expr: max(fd_advisor_oldest_waiting_approval_seconds) > 86400
        labels: {severity: ticket}
        annotations: {summary: A renewal has waited over a day for an approver.}

      - alert: StaffBookingWaiting
        expr: max(fd_advisor_oldest_staff_booking_seconds) > 86400
        labels: {severity: ticket}
        annotations: {summary: An order has waited over a day for staff to book it.}

      - alert: PhaseSlow
        expr: >
          histogram_quantile(0.95, sum by (phase, le) (rate(fd_advisor_phase_seconds_bucket[10m])))
          > 10
        for: 15m
        labels: {severity: ticket}
        annotations: {summary: "One job in twenty spends over 10 seconds {{ $labels.phase }}."}

      - alert: ModelFallingBack
        expr: >
          sum(rate(fd_advisor_model_fallbacks_total[15m]))
          > 0.5 * sum(rate(fd_advisor_jobs_ended_total[15m]))
        for: 15m
        labels: {severity: ticket}
        annotations: {summary: A model is passed over more than once in two jobs.}

      - alert: DraftsRefused
        expr: >
          sum(rate(fd_advisor_refused_drafts_total[1h]))
          > 0.2 * sum(rate(fd_advisor_jobs_ended_total[1h]))
        for: 30m
        labels: {severity: ticket}
        annotations: {summary: The check refuses more than one draft in five jobs.}

      - alert: ChatWaiting
        expr: max(fd_advisor_oldest_waiting_chat_seconds) > 600
        for: 1m
        labels: {severity: page}
        annotations: {summary: A reply to a chat has waited for over ten minutes.}

      - alert: ChatRepliesFailing
        expr: >
          sum by (channel) (increase(fd_advisor_chat_replies_total{state="failed"}[30m]))
          > 0.05 * sum by (channel) (increase(fd_advisor_chat_messages_total[30m]))
        for: 10m
        labels: {severity: ticket}
        annotations: {summary: "Over 5% of replies on {{ $labels.channel }} do not arrive."}

      - alert: ChatProviderErrors
        expr: sum by (channel) (increase(fd_advisor_chat_provider_errors_total[30m])) > 0
        labels: {severity: ticket}
        annotations: {summary: "An error came from {{ $labels.channel }}, or an unreadable update."}

      - alert: CallerRateLimited
        expr: sum(increase(fd_advisor_rate_limited_total[5m])) > 0
        for: 15m
        labels: {severity: ticket}
        annotations: {summary: A caller keeps going over its rate.}
