/** Decides, from observations and the time alone, whether what each task holds is fresh, stale or unknown. */
@NullMarked
package io.leasewatch.core.judge;

import org.jspecify.annotations.NullMarked;
