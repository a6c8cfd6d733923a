/** The one table. Every item has a format version, and one from a newer release is neither used nor written over. */
@NullMarked
package io.leasewatch.adapters.dynamodb;

import org.jspecify.annotations.NullMarked;
