/** Where secrets come from: what can be asked of Vault and AWS without reading a value, and the answers. */
@NullMarked
package io.leasewatch.core.source;

import org.jspecify.annotations.NullMarked;
