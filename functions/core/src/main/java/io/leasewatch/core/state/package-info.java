/** What is remembered between sweeps: each service's findings and claim, the operator's controls, and the lock. */
@NullMarked
package io.leasewatch.core.state;

import org.jspecify.annotations.NullMarked;
