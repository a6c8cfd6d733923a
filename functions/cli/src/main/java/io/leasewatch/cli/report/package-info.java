/** The forms of an audit. Each is made from a {@code Report} alone, so a deployed function's looks like a local one. */
@NullMarked
package io.leasewatch.cli.report;

import org.jspecify.annotations.NullMarked;
