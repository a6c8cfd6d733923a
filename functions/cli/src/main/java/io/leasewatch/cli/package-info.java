/** The {@code leasewatch} command: its list of subcommands, and what a failure looks like. */
@NullMarked
package io.leasewatch.cli;

import org.jspecify.annotations.NullMarked;
