# What the watchdog needs from Vault. No rule here reads a secret value, or mints, renews or revokes a lease.
# Repeat a rule for each mount of its kind, and drop the kinds that you don't use.
# Give the role token_no_default_policy=true: the default policy can end a lease by renewing it for one second.

# Whether a lease is alive, and until when.
path "sys/leases/lookup" {
  capabilities = ["update"]
}

# KV v2: versions and their times.
path "secret/metadata/*" {
  capabilities = ["read"]
}

# Database static roles: the time of the last rotation.
path "database/static-roles/*" {
  capabilities = ["read"]
}

# Optional: the end of the token that owns a lease. Without it, a lease that dies with its token gives no warning.
path "auth/token/lookup-accessor" {
  capabilities = ["update"]
}

# Optional: a role's max_ttl. Without it, a ceiling shows only once renewals shrink, and a task with no receipt is unknown.
path "database/roles/*" {
  capabilities = ["read"]
}

# Optional: how long a role's certificates last, for tasks with no receipt. Checking revocation takes no rule.
path "pki/roles/*" {
  capabilities = ["read"]
}
