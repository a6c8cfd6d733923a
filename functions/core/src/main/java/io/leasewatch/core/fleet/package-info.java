/** What runs in ECS, and the two calls that replace it. */
@NullMarked
package io.leasewatch.core.fleet;

import org.jspecify.annotations.NullMarked;
