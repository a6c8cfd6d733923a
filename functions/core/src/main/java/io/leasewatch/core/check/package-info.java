/** The read-only check that a sweep, an audit and a search for holders share: scan, judge, review and plan. */
@NullMarked
package io.leasewatch.core.check;

import org.jspecify.annotations.NullMarked;
