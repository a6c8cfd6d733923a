/** Amazon EventBridge, and the public shape of an event. */
@NullMarked
package io.leasewatch.adapters.events;

import org.jspecify.annotations.NullMarked;
