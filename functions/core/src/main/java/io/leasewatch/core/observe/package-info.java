/** Gathers what ECS, the table and the sources say. A part that can't be read becomes a gap, never an absence. */
@NullMarked
package io.leasewatch.core.observe;

import org.jspecify.annotations.NullMarked;
