/** HashiCorp Vault: logging in, and reading leases and metadata. Vault's own error text can hold a lease id, so it is never passed on. */
@NullMarked
package io.leasewatch.adapters.vault;

import org.jspecify.annotations.NullMarked;
