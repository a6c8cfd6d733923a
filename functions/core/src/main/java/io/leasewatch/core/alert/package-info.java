/** Decides when a service needs a person, and what to tell that person. Everything here is pure. */
@NullMarked
package io.leasewatch.core.alert;

import org.jspecify.annotations.NullMarked;
