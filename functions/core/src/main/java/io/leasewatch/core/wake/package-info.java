/** Ways to look sooner than the schedule would. Losing any of it costs time, never correctness. */
@NullMarked
package io.leasewatch.core.wake;

import org.jspecify.annotations.NullMarked;
