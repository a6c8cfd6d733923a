/** Reads the environment, and connects the core to the outside systems. Each sub-package speaks to one of them. */
@NullMarked
package io.leasewatch.adapters;

import org.jspecify.annotations.NullMarked;
