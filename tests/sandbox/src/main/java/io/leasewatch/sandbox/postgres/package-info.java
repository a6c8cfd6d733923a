/** A real PostgreSQL server, which is what finally accepts or refuses a credential. */
@NullMarked
package io.leasewatch.sandbox.postgres;

import org.jspecify.annotations.NullMarked;
