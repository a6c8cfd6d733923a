/** Elastic Load Balancing and VPC Lattice: the health of a target group's members. */
@NullMarked
package io.leasewatch.adapters.targets;

import org.jspecify.annotations.NullMarked;
