/**
 * Stand-ins for Run Command and ECS Exec that really run what they are given, inside the container's own namespaces.
 * They follow AWS's API reference and the SSM agent's protocol, and the Exec server is checked with AWS's own client.
 */
@NullMarked
package io.leasewatch.sandbox.ssm;

import org.jspecify.annotations.NullMarked;
