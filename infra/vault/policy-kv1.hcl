# Optional, in addition to policy.hcl. KV v1 has no metadata, so seeing a change means reading the value.
# The watchdog keeps only a keyed digest of it. Narrow the path to the secrets that you watch.
path "kv/*" {
  capabilities = ["read"]
}
