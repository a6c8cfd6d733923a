#!/bin/sh
# Stands in for the entry point of HashiCorp's image: a Vault subcommand runs Vault, and anything else runs as it is.
set -e
mkdir -p /vault/config
if [ -n "${VAULT_LOCAL_CONFIG:-}" ]; then
    printf '%s\n' "$VAULT_LOCAL_CONFIG" >/vault/config/local.json
fi
case ${1:-} in
    agent | proxy | version) set -- vault "$@" ;;
esac
exec "$@"
