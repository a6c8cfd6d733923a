/** A sweep from the command line: the deployed function's own code, under the same lock. */
@NullMarked
package io.leasewatch.cli.sweep;

import org.jspecify.annotations.NullMarked;
