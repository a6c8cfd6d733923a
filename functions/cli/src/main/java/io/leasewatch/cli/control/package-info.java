/** The operator's orders to the sweep, and the history in which they and all else are recorded. */
@NullMarked
package io.leasewatch.cli.control;

import org.jspecify.annotations.NullMarked;
