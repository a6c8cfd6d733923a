/** What a service's labels and tags ask for, and what the stack is set to. */
@NullMarked
package io.leasewatch.core.policy;

import org.jspecify.annotations.NullMarked;
