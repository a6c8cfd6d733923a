/** The read-only report on every task, in the shape of its public JSON. */
@NullMarked
package io.leasewatch.core.audit;

import org.jspecify.annotations.NullMarked;
