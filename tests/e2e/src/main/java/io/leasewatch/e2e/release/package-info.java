/** Gathers the files of a release. It is here because the sandbox has SAM's translator. */
@NullMarked
package io.leasewatch.e2e.release;

import org.jspecify.annotations.NullMarked;
