/** Telling a running container to read its secrets again: the command, the way to it, and what came of it. */
@NullMarked
package io.leasewatch.core.reload;

import org.jspecify.annotations.NullMarked;
