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

# LDAP static roles: the same.
path "ldap/static-role/*" {
  capabilities = ["read"]
}

# Optional: the end of the token that owns a lease. Without it, a lease that dies with its token gives no warning.
path "auth/token/lookup-accessor" {
  capabilities = ["update"]
}

# The TTLs of the role that a task logs in with, since a lease ends with its token. Without them, a token's end is known
# only from Vault's log or an accessor, and its ceiling only once its renewals shrink.
# Keep the "+": a "*" would also open an AppRole's role id.
path "auth/aws/role/+" {
  capabilities = ["read"]
}

path "auth/approle/role/+" {
  capabilities = ["read"]
}

# Optional, with the rule for auth/aws: such a token names its role only by id.
path "auth/aws/roles/" {
  capabilities = ["list"]
}

# Optional: a role's max_ttl. Without it, a ceiling shows only once renewals shrink, and a task with no receipt is unknown.
path "database/roles/*" {
  capabilities = ["read"]
}

# Optional: the names of the database connections. Without it, a task is restarted although its connection is deleted.
path "database/config/" {
  capabilities = ["list"]
}

# Optional: how long a role's certificates last, for tasks with no receipt. Checking revocation takes no rule.
path "pki/roles/*" {
  capabilities = ["read"]
}

# Optional: whether a CA near its end cuts new certificates short. Without it, the CA is taken to refuse them.
path "pki/issuer/+" {
  capabilities = ["read"]
}
