/** The kinds of restart. Each says whether it applies to a service, how long it takes, and how far it has got. */
@NullMarked
package io.leasewatch.core.restart;

import org.jspecify.annotations.NullMarked;
