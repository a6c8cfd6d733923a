output "container_definitions" {
  description = "For aws_ecs_task_definition's container_definitions, as JSON."
  value       = jsonencode(local.result)

  precondition {
    condition     = contains(keys(local.containers), var.app) && contains(keys(local.containers), var.agent)
    error_message = "Set app and agent to two of: ${join(", ", keys(local.containers))}."
  }
  precondition {
    condition     = length(local.misspelt_keys) == 0
    error_message = "Spell these keys as ECS does: ${join(", ", local.misspelt_keys)}."
  }
  precondition {
    condition     = length(setintersection(keys(local.containers), ["leasewatch", "leasewatch-volumes"])) == 0
    error_message = "The task has the hook already. Give the containers as they were before."
  }
  precondition {
    condition     = !local.windows
    error_message = "The hook runs on Linux only. Name this task's KV secrets and static roles in leasewatch.secret.NAME.vault labels."
  }
  precondition {
    condition     = !contains(local.after_app, var.agent)
    error_message = "The Agent waits for the app, which would wait for the Agent's files, so no task would start. Remove that wait."
  }
  precondition {
    condition = length(local.image_files) == 0 || contains(
      [for from in lookup(local.app, "volumesFrom", []) : from.sourceContainer], var.agent
    )
    error_message = "The app has no volume for ${join(", ", local.image_files)}. Mount one there, or choose a file under /secrets."
  }
  precondition {
    condition = !local.wrap || (
      contains(keys(local.app), "entryPoint") && length(lookup(local.app, "entryPoint", [])) + length(lookup(local.app, "command", [])) > 0
    )
    error_message = "To wrap the app, give it its image's entryPoint ([] if there is none) and command, since ECS then uses neither."
  }
  precondition {
    condition     = !local.wrap || !can(regex("distroless", local.app.image))
    error_message = "The app is distroless, and the hook needs /bin/sh. Leave out wrap and env, and have the app read the files."
  }
  precondition {
    condition     = local.region != "unknown"
    error_message = "The queue's URL does not show its Region. Set region."
  }
  precondition {
    condition     = length(local.result) <= 10
    error_message = "ECS allows 10 containers, the hook's included. Remove one."
  }
}

output "volumes" {
  description = "The names of the volumes to declare beside your own, each with a name only."
  value       = flatten([local.state.sourceVolume, local.new_mounts[*].sourceVolume])
}

output "policy_statement" {
  description = "The IAM statement that lets the task's role send receipts."
  value       = local.statement
}

output "orders_policy_statement" {
  description = "The IAM statement that lets it read orders to reload or to render."
  value       = local.orders_statement
}

output "policy_json" {
  description = "A policy with those two statements, for aws_iam_role_policy."
  value       = jsonencode({ Version = "2012-10-17", Statement = [local.statement, local.orders_statement] })
}

locals {
  partition = startswith(local.region, "cn-") ? "aws-cn" : startswith(local.region, "us-gov-") ? "aws-us-gov" : "aws"
  statement = {
    Sid      = "SendLeasewatchReceipts"
    Effect   = "Allow"
    Action   = "sqs:SendMessage"
    Resource = "arn:${local.partition}:sqs:${local.region}:${local.queue.account}:${local.queue.name}"
  }
  orders_statement = {
    Sid      = "ReadLeasewatchOrders"
    Effect   = "Allow"
    Action   = "dynamodb:GetItem"
    Resource = "arn:${local.partition}:dynamodb:${local.region}:${local.queue.account}:table/${local.orders_table}"
  }
}
