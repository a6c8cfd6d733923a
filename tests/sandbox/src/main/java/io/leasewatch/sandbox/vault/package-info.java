/** Real Vault servers, and the setup that tests need in them. */
@NullMarked
package io.leasewatch.sandbox.vault;

import org.jspecify.annotations.NullMarked;
