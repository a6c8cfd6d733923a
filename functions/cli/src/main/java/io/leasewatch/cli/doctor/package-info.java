/** Checks of a setup. Each only reads: none changes a task, reads a secret, or mints, renews or revokes a lease. */
@NullMarked
package io.leasewatch.cli.doctor;

import org.jspecify.annotations.NullMarked;
