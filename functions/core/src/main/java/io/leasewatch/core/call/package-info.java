/** Limits on outside calls: their deadline, the time that a silent system may waste, and how many run at once. */
@NullMarked
package io.leasewatch.core.call;

import org.jspecify.annotations.NullMarked;
