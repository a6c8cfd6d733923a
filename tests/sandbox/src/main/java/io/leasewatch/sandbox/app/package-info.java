/** A small app that lives on its database logins, and the task that usually surrounds it. */
@NullMarked
package io.leasewatch.sandbox.app;

import org.jspecify.annotations.NullMarked;
