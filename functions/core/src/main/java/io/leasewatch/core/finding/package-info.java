/** What can be wrong with a secret, and by when it must be put right. */
@NullMarked
package io.leasewatch.core.finding;

import org.jspecify.annotations.NullMarked;
