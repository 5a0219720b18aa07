groups:
  - name: warpminer
    rules:
      - alert: RigDown
        expr: up{job="warpminer"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} does not answer"

      - alert: RigWithoutWork
        expr: rate(warpminer_waiting_seconds_total[5m]) > 0.5
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} gets no work from any pool"

      - alert: DeviceFailed
        expr: warpminer_device_state{state="failed"} == 1
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.device }} ({{ $labels.pci }}) of {{ $labels.instance }} has been given up, or cannot be guarded"

      - alert: DeviceHeldBack
        expr: >-
          sum without (state) (warpminer_device_state{state=~"starting|paused|cooling|restarting"}) == 1
          unless on (instance) warpminer_scheduled_pause == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.device }} ({{ $labels.pci }}) of {{ $labels.instance }} does not mine: /api/status says why"

      - alert: DeviceKeepsFailing
        expr: increase(warpminer_device_failures_total[1h]) > 2.5
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.device }} ({{ $labels.pci }}) of {{ $labels.instance }} failed repeatedly within an hour"

      - alert: DeviceUnstable
        expr: warpminer_device_unstable == 1 or increase(warpminer_device_wrong_results_total[15m]) > 0
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.device }} ({{ $labels.pci }}) of {{ $labels.instance }} miscomputes: lower its clocks"

      - alert: DeviceHot
        expr: warpminer_device_temperature_celsius > 83
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.device }} ({{ $labels.pci }}) of {{ $labels.instance }} is at {{ $value }} C"

      - alert: SharesLost
        expr: >-
          sum by (instance, name) (increase(warpminer_pool_shares_total{outcome!="accepted"}[30m]))
          > 2 + 0.05 * sum by (instance, name) (increase(warpminer_pool_shares_total[30m]))
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} loses over 5% of its shares at {{ $labels.name }}"

      # Against its own last six hours. A card that has changed its algorithm in that time has no past to go by.
      - alert: DeviceSlow
        expr: >-
          avg_over_time(warpminer_device_steady_hashes_per_second[10m])
          < 0.85 * quantile_over_time(0.5, warpminer_device_steady_hashes_per_second[6h])
          and on (instance, device) min_over_time(warpminer_device_state{state="mining"}[10m]) == 1
          unless on (instance, device) count by (instance, device) (last_over_time(warpminer_device_group_info[6h])) > 1
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.device }} ({{ $labels.pci }}) of {{ $labels.instance }} is over 15% slower than it was"

      - alert: RigOnBackup
        expr: warpminer_pool_active == 1 and warpminer_pool_preferred == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} mines on its backup, {{ $labels.name }}"
