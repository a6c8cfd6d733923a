/** A stand-in for Lambda: the packaged jar runs under AWS's own runtime interface client, fed by schedules and queues. */
@NullMarked
package io.leasewatch.sandbox.lambda;

import org.jspecify.annotations.NullMarked;
