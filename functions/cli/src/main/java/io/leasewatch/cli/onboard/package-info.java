/**
 * Wires leasewatch into a task definition, and checks that wiring. Both commands work offline, on the JSON itself, so
 * that whatever they don't understand is kept.
 */
@NullMarked
package io.leasewatch.cli.onboard;

import org.jspecify.annotations.NullMarked;
