/** What {@code ./leasewatch demo} shows. Each demo measures its own outcome, and fails if that is not the promised one. */
@NullMarked
package io.leasewatch.e2e.demo;

import org.jspecify.annotations.NullMarked;
