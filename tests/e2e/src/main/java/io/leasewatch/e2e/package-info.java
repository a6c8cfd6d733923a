/** The packaged product, deployed in the sandbox and used from outside, as the demo, the tests and the benchmarks all do. */
@NullMarked
package io.leasewatch.e2e;

import org.jspecify.annotations.NullMarked;
