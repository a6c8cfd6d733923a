/** What a task says that it has rendered and loaded. All of it is untrusted text until parsed here. */
@NullMarked
package io.leasewatch.core.receipt;

import org.jspecify.annotations.NullMarked;
