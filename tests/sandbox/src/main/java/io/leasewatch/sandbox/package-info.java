/**
 * A small AWS account, a Vault and a database on loopback, for the demo, the end-to-end tests and the benchmarks. It
 * shares no code with the product.
 */
@NullMarked
package io.leasewatch.sandbox;

import org.jspecify.annotations.NullMarked;
