/** Child processes, threads, servers and temporary files, all on loopback and all gone when the sandbox closes. */
@NullMarked
package io.leasewatch.sandbox.process;

import org.jspecify.annotations.NullMarked;
