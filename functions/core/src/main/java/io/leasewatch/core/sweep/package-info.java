/** Runs the whole round: observe, judge, plan, claim, act, announce. An audit runs its first half. */
@NullMarked
package io.leasewatch.core.sweep;

import org.jspecify.annotations.NullMarked;
