# Example Prometheus rules, for the default schedule and a scrape job named payrecon.
groups:
  - name: payrecon
    rules:
      - alert: PayreconDown
        expr: up{job="payrecon"} == 0 or absent(up{job="payrecon"})
        for: 5m
        labels: {severity: page}
        annotations: {summary: "serve does not answer."}

      - alert: PayreconDatabaseDown
        expr: payrecon_database_up == 0
        for: 5m
        labels: {severity: page}
        annotations: {summary: "The database does not answer, so nothing is sent and pushes are refused."}

      - alert: PayreconClockWrong
        expr: abs(payrecon_clock_offset_seconds) > 120
        for: 5m
        labels: {severity: page}
        annotations: {summary: "This host's clock and the database's disagree, so it runs no stage."}

      - alert: PayreconStageFailing
        expr: payrecon_stage_last_result{result=~"failed|interrupted"} == 1
        for: 20m
        labels: {severity: page}
        annotations: {summary: "The {{ $labels.stage }} stage keeps failing: see `payrecon runs`."}

      - alert: PayreconStageStalled
        expr: |
          time() - payrecon_stage_last_success_timestamp_seconds{stage!="report"} > 2 * 3600
          unless ignoring (result) payrecon_stage_last_result{result="skipped"} == 1
        for: 5m
        labels: {severity: page}
        annotations: {summary: "The {{ $labels.stage }} stage has not succeeded for two hours."}

      - alert: PayreconQueueOld
        expr: payrecon_queue_age_seconds > 1800 and payrecon_dispatch_paused == 0
        for: 5m
        labels: {severity: page}
        annotations: {summary: "A payment has been due for half an hour: see `payrecon status`."}

      - alert: PayreconDispatchPausedItself
        expr: payrecon_dispatch_paused_itself == 1
        for: 5m
        labels: {severity: page}
        annotations: {summary: "The database may be a copy or a restore, so nothing is sent: see `payrecon status` and the runbook."}

      - alert: PayreconDispatchStopped
        expr: payrecon_dispatch_stopped == 1
        for: 15m
        labels: {severity: page}
        annotations: {summary: "PayCenter's failures have stopped dispatch."}

      - alert: PayreconTransfersInDoubt
        expr: payrecon_transfers_in_doubt > 0
        for: 1h
        labels: {severity: page}
        annotations: {summary: "Payments may or may not have been made. Do not send them again by hand."}

      - alert: PayreconTransfersHeld
        expr: payrecon_transfers_held > 0
        for: 15m
        labels: {severity: ticket}
        annotations: {summary: "Held payments wait for a person to release or cancel them."}

      - alert: PayreconLiquidityLow
        expr: payrecon_liquidity_position_dollars < payrecon_liquidity_floor_dollars
        for: 5m
        labels: {severity: page}
        annotations: {summary: "The {{ $labels.rail }} position is under its floor, and payments still leave: see `payrecon status`."}

      - alert: PayreconLiquidityUnwatched
        expr: payrecon_liquidity_floor_dollars unless payrecon_liquidity_balance_age_seconds < 5 * 86400
        for: 1h
        labels: {severity: ticket}
        annotations: {summary: "{{ $labels.rail }} has a floor, but no closing balance from the last five days: import the network's record."}

      - alert: PayreconReportBehind
        expr: payrecon_nightly_report_behind == 1
        for: 2h
        labels: {severity: ticket}
        annotations: {summary: "The nightly report is missing or incomplete: see `payrecon reports list`."}

      - alert: PayreconExceptionsOpen
        expr: payrecon_exceptions_open > 0
        for: 24h
        labels: {severity: ticket}
        annotations: {summary: "Exceptions have been open for a day: see `payrecon exceptions list`."}

      - alert: PayreconPushBacklog
        expr: payrecon_push_backlog_age_seconds > 900
        for: 5m
        labels: {severity: page}
        annotations: {summary: "Pushed events are stored but not applied: see the log."}

      - alert: PayreconUnreadableBatches
        expr: payrecon_batches_unreadable > 0
        labels: {severity: ticket}
        annotations: {summary: "Some events came but are not applied: see `payrecon events unreadable`."}

      - alert: PayreconOutboxBacklog
        expr: payrecon_outbox_backlog_age_seconds > 3600
        for: 5m
        labels: {severity: ticket}
        annotations: {summary: "A notice has waited an hour for its receiver."}

      - alert: PayreconDeadLetters
        expr: payrecon_outbox_dead_letters > 0
        labels: {severity: ticket}
        annotations: {summary: "notify has given up on some notices."}
