# Vault Agent as an ECS sidecar. It takes Vault's address from VAULT_ADDR, and logs in as the task's role.
# Set AGENT_ROLE=auth/aws/role/app too, which tells the templates whose token their leases end with.
auto_auth {
  method "aws" {
    config = {
      type = "iam"
      role = "app"
    }
  }
}

template_config {
  # How soon a new KV v2 version is rendered. Keep it below leasewatch.render-timeout.
  static_secret_render_interval = "1m"
}

# A destination must be the file that its template names (here MIXED_FILE), since the sources go beside that one.
template {
  source      = "/vault/config/mixed.ctmpl"
  destination = "/secrets/app.env"
  perms       = "0644"
}
