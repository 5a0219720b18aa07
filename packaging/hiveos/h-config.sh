#!/usr/bin/env bash
# HiveOS sources this before each start. It writes the flight sheet as a config file, and evaluates none of its text.
# The subshell leaves the agent's variables and umask alone.
(
  # shellcheck source=packaging/hiveos/h-manifest.conf
  source "$(dirname "${BASH_SOURCE[0]}")/h-manifest.conf"
  umask 077
  rm -f "$CUSTOM_CONFIG_FILENAME"

  if [[ ${CUSTOM_URL-} != *[![:space:]]* ]]; then
    echo "warpminer: the flight sheet has no pool. Put HOST:PORT in its Pool URL field." >&2
    exit 1
  fi
  # xargs splits at spaces and honours quotes, as a shell does, but expands nothing.
  if ! arguments=$(xargs -r printf '%s\n' <<<"${CUSTOM_USER_CONFIG-}" 2>/dev/null); then
    echo "warpminer: a quote in the flight sheet's extra config arguments is not closed. Close it, or write \\ before it." >&2
    exit 1
  fi

  # The miner passes over keys that start with an underscore; h-run.sh reads this one.
  jq -n --arg algo "${CUSTOM_ALGO-}" --arg urls "$CUSTOM_URL" --arg user "${CUSTOM_TEMPLATE-}" \
    --arg pass "${CUSTOM_PASS:-x}" --arg worker "${WORKER_NAME-}" --arg arguments "$arguments" \
    --arg log "$CUSTOM_LOG_BASENAME.log" '
    def named: split("%WORKER_NAME%") | join($worker);
    {
      algo: (if $algo == "" then null else $algo end),
      user: ($user | named),
      pass: ($pass | named),
      pools: [$urls | named | splits("\\s+") | select(. != "")
              | {url: (if contains("://") then . else "stratum+tcp://" + . end)}],
      "log-file": $log,
      _arguments: ($arguments | named | split("\n"))
    }' >"$CUSTOM_CONFIG_FILENAME"
)
