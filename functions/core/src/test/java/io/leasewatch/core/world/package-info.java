/**
 * ECS, Vault, tasks and the table, in memory and on virtual time, behind the core's ports. They follow what the real
 * ones do, and use none of the product's logic. The behaviour tests and the simulation share them.
 */
package io.leasewatch.core.world;
