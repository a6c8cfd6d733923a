/** A stand-in for ECS: its API, its service scheduler and its agent. Tasks are real processes in their own namespaces, or bare records. The {@code Ecs} object's monitor guards the state of all clusters, services and tasks. */
@NullMarked
package io.leasewatch.sandbox.ecs;

import org.jspecify.annotations.NullMarked;
