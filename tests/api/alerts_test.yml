# For `promtool test rules`: each alert fires for the sick rig, and none for the healthy one.
rule_files: [../../packaging/prometheus/alerts.yml]
tests:
  - interval: 1m
    input_series:
      - {series: 'up{job="warpminer",instance="sick"}', values: 0x40}
      - {series: 'up{job="warpminer",instance="well"}', values: 1x40}
      - {series: 'warpminer_waiting_seconds_total{instance="sick"}', values: 0+60x40}
      - {series: 'warpminer_waiting_seconds_total{instance="well"}', values: 0+1x40}
      - {series: 'warpminer_device_state{instance="sick",state="failed"}', values: 1x40}
      - {series: 'warpminer_device_state{instance="sick",state="cooling"}', values: 1x40}
      - {series: 'warpminer_device_state{instance="well",state="cooling"}', values: 0x35 1x5}
      - {series: 'warpminer_device_state{instance="well",state="failed"}', values: 0x40}
      - {series: 'warpminer_device_state{instance="well",state="mining"}', values: 1x40}
      - {series: 'warpminer_device_state{instance="on schedule",state="paused"}', values: 1x40}
      - {series: 'warpminer_scheduled_pause{instance="on schedule"}', values: 1x40}
      - {series: 'warpminer_device_failures_total{instance="sick"}', values: 0x10 1x10 2x10 3x10}
      - {series: 'warpminer_device_failures_total{instance="well"}', values: 0x20 1x20}
      - {series: 'warpminer_device_unstable{instance="well"}', values: 0x40}
      - {series: 'warpminer_device_wrong_results_total{instance="sick"}', values: 0+1x40}
      - {series: 'warpminer_device_wrong_results_total{instance="well"}', values: 3x40}
      - {series: 'warpminer_device_temperature_celsius{instance="sick"}', values: 90x40}
      - {series: 'warpminer_device_temperature_celsius{instance="well"}', values: 70x40}
      - {series: 'warpminer_pool_shares_total{instance="sick",outcome="accepted"}', values: 0+9x40}
      - {series: 'warpminer_pool_shares_total{instance="sick",outcome="refused"}', values: 0+1x40}
      - {series: 'warpminer_pool_shares_total{instance="well",outcome="accepted"}', values: 0+99x40}
      - {series: 'warpminer_pool_shares_total{instance="well",outcome="stale"}', values: 0+1x40}
      - {series: 'warpminer_device_steady_hashes_per_second{instance="sick",device="0"}', values: 100x22 70x17}
      - {series: 'warpminer_device_state{instance="sick",device="0",state="mining"}', values: 1x40}
      - {series: 'warpminer_device_steady_hashes_per_second{instance="well",device="0"}', values: 100x22 90x17}
      - {series: 'warpminer_device_state{instance="well",device="0",state="mining"}', values: 1x40}
      - {series: 'warpminer_device_steady_hashes_per_second{instance="new coin",device="0"}', values: 100x22 10x17}
      - {series: 'warpminer_device_state{instance="new coin",device="0",state="mining"}', values: 1x40}
      - {series: 'warpminer_device_group_info{instance="new coin",device="0",algorithm="a"}', values: 1x22}
      - {series: 'warpminer_device_group_info{instance="new coin",device="0",algorithm="b"}', values: _x23 1x17}
      - {series: 'warpminer_pool_active{instance="sick",pool="1"}', values: 1x40}
      - {series: 'warpminer_pool_preferred{instance="sick",pool="1"}', values: 0x40}
      - {series: 'warpminer_pool_active{instance="well",pool="1"}', values: 0x35 1x4}
      - {series: 'warpminer_pool_preferred{instance="well",pool="1"}', values: 0x40}
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertstate="firing"})
        eval_time: 40m
        exp_samples: [{labels: '{instance="sick"}', value: 10}]
