/** What every AWS adapter shares: how a client is built, and how its errors are told. */
@NullMarked
package io.leasewatch.adapters.aws;

import org.jspecify.annotations.NullMarked;
