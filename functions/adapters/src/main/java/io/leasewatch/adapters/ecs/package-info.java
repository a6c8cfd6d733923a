/** Amazon ECS: reading the fleet within a share of its rate limits, and replacing tasks. */
@NullMarked
package io.leasewatch.adapters.ecs;

import org.jspecify.annotations.NullMarked;
