/**
 * The benchmarks: each part runs the packaged jar in a sandbox of its own, and prints its figures beside their targets.
 * A part fails if the product gave a wrong answer, never because it was slow.
 */
@NullMarked
package io.leasewatch.e2e.bench;

import org.jspecify.annotations.NullMarked;
