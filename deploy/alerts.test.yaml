# promtool test rules deploy/alerts.test.yaml
rule_files: [alerts.yaml]

tests:
  - name: An hour with the usual hiccups raises nothing
    interval: 1m
    input_series:
      - {series: 'up{job="fd-advisor-api"}', values: 1x60}
      - {series: 'up{job="fd-advisor-worker"}', values: 1x60}
      - {series: 'fd_advisor_database_up', values: 1x60}
      - {series: 'fd_advisor_oldest_unknown_booking_seconds', values: 30x60}
      - {series: 'fd_advisor_oldest_overdue_renewal_seconds', values: 120x60}
      - {series: 'fd_advisor_oldest_staff_booking_seconds', values: 0+60x60}
      - {series: 'fd_advisor_oldest_waiting_job_seconds', values: 2x60}
      - {series: 'fd_advisor_oldest_waiting_approval_seconds', values: 0+60x60}
      - {series: 'fd_advisor_undelivered_errands', values: 0x54 3x5}
      - {series: 'fd_advisor_jobs_ended_total{outcome="finished"}', values: 0+100x60}
      - {series: 'fd_advisor_jobs_ended_total{outcome="failed"}', values: 0+1x60}
      - {series: 'fd_advisor_messages_held_total{cause="NewerMessage"}', values: 0x56 4x3}
      - {series: 'fd_advisor_phase_seconds_bucket{phase="queued", le="10"}', values: 0+99x60}
      - {series: 'fd_advisor_phase_seconds_bucket{phase="queued", le="30"}', values: 0+100x60}
      - {series: 'fd_advisor_phase_seconds_bucket{phase="queued", le="+Inf"}', values: 0+100x60}
      - {series: 'fd_advisor_model_fallbacks_total', values: 0+10x60}
      - {series: 'fd_advisor_refused_drafts_total', values: 0+5x60}
      - {series: 'fd_advisor_oldest_waiting_chat_seconds', values: 300x60}
      - {series: 'fd_advisor_chat_messages_total{channel="whatsapp"}', values: 0+100x60}
      - {series: 'fd_advisor_chat_replies_total{channel="whatsapp", state="failed"}', values: 0+1x60}
      - {series: 'fd_advisor_chat_provider_errors_total{channel="whatsapp"}', values: 1x60}
      - {series: 'fd_advisor_rate_limited_total', values: 0x56 9x3}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 1h
        exp_samples: []

  - name: An hour in which all goes wrong raises every alert
    interval: 1m
    input_series:
      - {series: 'up{job="fd-advisor-api"}', values: 0x60}
      - {series: 'up{job="fd-advisor-worker"}', values: 0x60}
      - {series: 'fd_advisor_database_up', values: 0x60}
      - {series: 'fd_advisor_oldest_unknown_booking_seconds', values: 0+60x60}
      - {series: 'fd_advisor_oldest_overdue_renewal_seconds', values: 0+60x60}
      - {series: 'fd_advisor_oldest_staff_booking_seconds', values: 86400+60x60}
      - {series: 'fd_advisor_oldest_waiting_job_seconds', values: 0+60x60}
      - {series: 'fd_advisor_oldest_waiting_approval_seconds', values: 86400+60x60}
      - {series: 'fd_advisor_undelivered_errands', values: 3x60}
      - {series: 'fd_advisor_jobs_ended_total{outcome="finished"}', values: 0+100x60}
      - {series: 'fd_advisor_jobs_ended_total{outcome="failed"}', values: 0+5x60}
      - {series: 'fd_advisor_messages_held_total{cause="NewerMessage"}', values: 0+1x60}
      - {series: 'fd_advisor_phase_seconds_bucket{phase="queued", le="10"}', values: 0+80x60}
      - {series: 'fd_advisor_phase_seconds_bucket{phase="queued", le="30"}', values: 0+100x60}
      - {series: 'fd_advisor_phase_seconds_bucket{phase="queued", le="+Inf"}', values: 0+100x60}
      - {series: 'fd_advisor_model_fallbacks_total', values: 0+100x60}
      - {series: 'fd_advisor_refused_drafts_total', values: 0+50x60}
      - {series: 'fd_advisor_oldest_waiting_chat_seconds', values: 0+60x60}
      - {series: 'fd_advisor_chat_messages_total{channel="whatsapp"}', values: 0+100x60}
      - {series: 'fd_advisor_chat_replies_total{channel="whatsapp", state="failed"}', values: 0+9x60}
      - {series: 'fd_advisor_chat_provider_errors_total{channel="whatsapp"}', values: 0+1x60}
      - {series: 'fd_advisor_rate_limited_total', values: 0+9x60}
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 1h
        exp_samples:
          - {labels: '{alertname="NoApi"}', value: 1}
          - {labels: '{alertname="NoWorker"}', value: 1}
          - {labels: '{alertname="DatabaseDown"}', value: 1}
          - {labels: '{alertname="BookingUnknown"}', value: 1}
          - {labels: '{alertname="RenewalOverdue"}', value: 1}
          - {labels: '{alertname="StaffBookingWaiting"}', value: 1}
          - {labels: '{alertname="JobWaiting"}', value: 1}
          - {labels: '{alertname="JobsFailing"}', value: 1}
          - {labels: '{alertname="ErrandsUndelivered"}', value: 1}
          - {labels: '{alertname="MessagesHeld"}', value: 1}
          - {labels: '{alertname="ApprovalWaiting"}', value: 1}
          - {labels: '{alertname="PhaseSlow"}', value: 1}
          - {labels: '{alertname="ModelFallingBack"}', value: 1}
          - {labels: '{alertname="DraftsRefused"}', value: 1}
          - {labels: '{alertname="ChatWaiting"}', value: 1}
          - {labels: '{alertname="ChatRepliesFailing"}', value: 1}
          - {labels: '{alertname="ChatProviderErrors"}', value: 1}
          - {labels: '{alertname="CallerRateLimited"}', value: 1}
