/** The two ways in which things go wrong, which every other package shares. */
@NullMarked
package io.leasewatch.core;

import org.jspecify.annotations.NullMarked;
