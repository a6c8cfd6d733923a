/** Writing for a person at a terminal. All text passes through {@code Text.clean}, since much of it is someone else's. */
@NullMarked
package io.leasewatch.cli.terminal;

import org.jspecify.annotations.NullMarked;
