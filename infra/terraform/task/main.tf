# What is added. A setting that is empty or null here is left out of the result.

locals {
  state = { sourceVolume = "leasewatch-state", containerPath = "/leasewatch", readOnly = false }

  queue  = regex("^https?://(?:sqs\\.(?P<region>[a-z0-9-]+)\\.amazonaws\\.com(?:\\.cn)?|[^/]+)/(?P<account>\\d+)/(?P<name>.+)$", var.queue_url)
  region = coalesce(local.queue.region, var.region, "unknown")

  orders_table = "${local.queue.name}-orders"

  files     = join(":", distinct([for secret in var.secrets : secret.file]))
  env_files = [for secret in var.secrets : secret.file if secret.env]
  wrap      = var.wrap || length(local.env_files) > 0

  # Any file may hold a certificate, and Fargate's metadata does not show the reporter a container's ports.
  ports = join(",", distinct([
    for mapping in lookup(local.app, "portMappings", []) : mapping.containerPort
    if can(mapping.containerPort + 0) && lower(try(coalesce(mapping.protocol), "tcp")) != "udp"
  ]))
  names_ports = local.ports != "" && length(local.env_files) < length(var.secrets) && !can(local.app.dockerLabels["leasewatch.tls-port"])

  labels = merge(
    { for name in ["leasewatch.tls-port"] : name => local.ports if local.names_ports },
    { for name, secret in var.secrets : "leasewatch.secret.${name}.file" => secret.file },
    { for name, secret in var.secrets : "leasewatch.secret.${name}.env" => "true" if secret.env },
    { for name, secret in var.secrets : "leasewatch.secret.${name}.vault" => secret.vault if secret.vault != null },
    { for name, secret in var.secrets : "leasewatch.secret.${name}.sources" => secret.sources if secret.sources != null },
    { for name, value in var.labels : "leasewatch.${trimprefix(lower(name), "leasewatch.")}" => value },
  )
  calls_hook = local.wrap || anytrue([for name, value in local.labels : endswith(name, ".change-mode") && lower(value) == "script"])
  relays = local.wrap && anytrue([
    for name, value in merge(lookup(local.app, "dockerLabels", {}), local.labels) :
    endswith(name, ".change-mode") && contains(["signal", "script"], lower(value))
  ])

  # A file under /secrets that is on no volume gets a new one. Any other must be on a volume of the Agent's image.
  unmounted   = [for name, secret in var.secrets : secret.file if local.mount_of[name] == null]
  new_volume  = anytrue([for file in local.unmounted : startswith(file, "/secrets/")])
  image_files = [for file in local.unmounted : file if !startswith(file, "/secrets/")]
  new_mounts  = [for path in ["/secrets"] : { sourceVolume = "leasewatch-secrets", containerPath = path, readOnly = true } if local.new_volume]
  secret_mounts = distinct(concat(local.new_mounts, [
    for mount in local.mount_of : { sourceVolume = mount.volume, containerPath = mount.path, readOnly = true } if mount != null
  ]))
  agent_mounts = [
    for mount in local.secret_mounts : merge(mount, { readOnly = false }) if !contains(local.agent_volumes, mount.sourceVolume)
  ]

  # ECS gives a new volume to root, so a container opens it for an Agent that is not.
  opens = length(local.agent_mounts) > 0 && !local.agent_stays_root

  # The timeout also counts whatever else the app waits for, and on EC2 its image pull. Fargate allows only 120 s, so
  # there the reporter starts last, and a task that may run on either gets no timeout. Managed Instances allow 600 s.
  fargate       = contains(var.requires_compatibilities, "FARGATE")
  not_fargate   = anytrue([for platform in var.requires_compatibilities : platform != "FARGATE"])
  long_timeout  = contains(var.requires_compatibilities, "MANAGED_INSTANCES") ? 600 : 1800
  start_timeout = local.fargate == local.not_fargate ? null : local.fargate ? 120 : local.long_timeout
  reporter_waits = merge(
    { for name in [var.agent] : name => "START" if local.start_timeout == 120 },
    {
      for name, container in local.containers : name => contains(keys(container), "healthCheck") ? "HEALTHY" : "START"
      if name == var.proxy && !contains(local.after_app, name)
    },
    {
      for on in lookup(local.app, "dependsOn", []) : on.containerName => on.condition
      if local.start_timeout == 120 && !(on.condition == "START" && on.containerName == var.proxy)
    },
  )

  spare_memory = var.task_memory == null ? 32 : var.task_memory - local.asked_memory
  sidecar      = { image = var.hook_image, essential = false, user = "0", readonlyRootFilesystem = true }

  reporter = merge(local.sidecar, {
    name              = "leasewatch"
    restartPolicy     = { enabled = true, restartAttemptPeriod = 60 }
    memoryReservation = local.spare_memory >= 16 ? 16 : null
    logConfiguration  = lookup(local.app, "logConfiguration", null)
    environment = concat(
      [{ name = "LEASEWATCH_QUEUE_URL", value = var.queue_url }],
      [for region in [local.region] : { name = "AWS_REGION", value = region } if local.queue.region == null],
      [{ name = "LEASEWATCH_FILES", value = local.files }],
      [{ name = "LEASEWATCH_ORDERS_TABLE", value = local.orders_table }],
    )
    healthCheck = {
      command = ["CMD", "/usr/local/bin/leasewatch-hook", "health"], interval = 5, timeout = 5, retries = 10, startPeriod = 300
    }
    startTimeout = local.start_timeout
    dependsOn    = [for name, condition in local.reporter_waits : { containerName = name, condition = condition }]

    # It asks the Agent for a render through a file beside the secret's.
    mountPoints = flatten([local.state, [for mount in local.secret_mounts : merge(mount, { readOnly = false })]])
    volumesFrom = [for name in [var.agent] : { sourceContainer = name, readOnly = false } if length(local.image_files) > 0]
  })

  opener = merge(local.sidecar, {
    name              = "leasewatch-volumes"
    memoryReservation = local.spare_memory >= 32 ? 16 : null
    # Through FireLens it would wait for the log router, which may be waiting for the Agent.
    logConfiguration = lookup(local.firelens, var.app, false) ? null : lookup(local.app, "logConfiguration", null)
    entryPoint       = ["chmod", "1777"]
    command          = [for mount in local.agent_mounts : "/volumes/${mount.sourceVolume}"]
    mountPoints      = [for mount in local.agent_mounts : merge(mount, { containerPath = "/volumes/${mount.sourceVolume}" })]
  })

  app_changes = {
    dockerLabels = merge(lookup(local.app, "dockerLabels", {}), local.labels)
    dependsOn    = flatten([lookup(local.app, "dependsOn", []), { containerName = "leasewatch", condition = "HEALTHY" }])
    mountPoints  = flatten([lookup(local.app, "mountPoints", []), local.new_mounts, [for mount in [local.state] : mount if local.calls_hook]])
    environment = flatten([
      lookup(local.app, "environment", []),
      [for name, value in { LEASEWATCH_CONTAINER = var.app, LEASEWATCH_FILES = local.files } : { name = name, value = value } if local.calls_hook],
      [for name in ["LEASEWATCH_RELAY"] : { name = name, value = "true" } if local.relays],
    ])
    entryPoint = [
      for word in flatten([
        "/leasewatch/leasewatch-hook", "exec", [for file in local.env_files : ["--env-file", file]], "--", lookup(local.app, "entryPoint", []),
      ]) : word if local.wrap
    ]
  }

  agent_changes = {
    mountPoints = flatten([lookup(local.agent, "mountPoints", []), local.agent_mounts])
    dependsOn = flatten([
      lookup(local.agent, "dependsOn", []),
      [for name in [local.opener.name] : { containerName = name, condition = "SUCCESS" } if local.opens],
    ])
  }

  changes = merge({ (var.agent) = local.agent_changes }, { (var.app) = local.app_changes })

  result = concat(
    [
      for container in var.container_definitions : merge(
        local.containers[container.name],
        { for key, value in lookup(local.changes, container.name, {}) : key => value if length(value) > 0 },
      )
    ],
    [
      for added in [local.reporter, local.opener] :
      { for key, value in added : key => value if value != null && value != [] }
      if added.name == local.reporter.name || local.opens
    ],
  )
}
