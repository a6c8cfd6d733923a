/** Turns approved remedies into a claim, and makes its calls once. */
@NullMarked
package io.leasewatch.core.act;

import org.jspecify.annotations.NullMarked;
