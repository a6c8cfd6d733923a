/** The commands that look at the fleet and change nothing. */
@NullMarked
package io.leasewatch.cli.audit;

import org.jspecify.annotations.NullMarked;
