/** Compares one held credential with its source. Each kind of credential is one class. Everything here is pure. */
@NullMarked
package io.leasewatch.core.compare;

import org.jspecify.annotations.NullMarked;
