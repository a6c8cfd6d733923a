/** How values are written for people and for machines. */
@NullMarked
package io.leasewatch.core.text;

import org.jspecify.annotations.NullMarked;
