/** Secrets Manager and Parameter Store, as a task definition's own secrets use them. Only metadata is read. */
@NullMarked
package io.leasewatch.adapters.injected;

import org.jspecify.annotations.NullMarked;
