/** The four Lambda functions: their wiring, the shapes of their input and output, and their logs and metrics. */
@NullMarked
package io.leasewatch.lambda;

import org.jspecify.annotations.NullMarked;
